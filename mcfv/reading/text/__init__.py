"""What a piece of text is: a token, a number, a label or a known word."""
