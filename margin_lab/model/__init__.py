"""Controls, views and links: records that know nothing of Streamlit."""
