"""The algorithm and nothing else. Start reading at `grow.py`."""
