"""A worker's process as the judge sees it: starting it, watching it and ending it."""
