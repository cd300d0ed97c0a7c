"""What makes Streamlit behave. Nothing here knows about Monte Carlo."""
