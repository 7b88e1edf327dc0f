"""A Gradescope autograder: building its zip, and what its two scripts run there."""
