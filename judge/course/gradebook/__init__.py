"""The platforms' grade sheets: how each is laid out, and which row is whose."""
