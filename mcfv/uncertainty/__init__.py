"""How far to trust a value: its 95% interval, and what cutting episodes off did to it."""
