"""The HTTP routes beside Streamlit's pages, and the life of the server that answers them."""
