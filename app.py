"""The app's pages. Start it with `mcfv` or `streamlit run app.py`."""

from mcfv.ui import shell

shell.run()
