"""The Streamlit app: a file for each page or panel. Pages do no arithmetic."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
HOME = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
"""The folder with app.py, its settings and the samples: inside a wheel, or else the checkout."""
