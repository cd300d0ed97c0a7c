"""JSON, JSON Lines and Python, as printed or typed."""
