"""An online-judge grader for decision-tree split scores."""

__version__ = "0.1.0"
