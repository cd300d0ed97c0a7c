"""Small tools that the rest is built with. None of them is the method."""
