"""Telling a student why a submission failed: a small input, a line to paste, and a hint."""
