"""Results in, Altair charts out. Nothing here knows about Streamlit."""
