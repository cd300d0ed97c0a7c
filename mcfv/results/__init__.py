"""What is made of an estimate: curves for charts, files to download, and a walk through it."""
