"""Plumbing that knows nothing of trees or grades."""
