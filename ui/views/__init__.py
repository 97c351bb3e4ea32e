"""The views of each page, as records. They import nothing of Streamlit."""
