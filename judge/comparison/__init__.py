"""Criteria side by side on the same folds, and which gaps are more than noise."""
