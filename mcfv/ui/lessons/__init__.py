"""The Learn page's story, its ways of asking, and its steps."""
