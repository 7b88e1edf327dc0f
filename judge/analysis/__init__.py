"""Which criterion a submission is, and how criteria compare."""
