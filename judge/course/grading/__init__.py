"""From hand-ins to grades. Running a test gives an outcome; the assignment then gives it points."""
