"""From hand-ins to grades.

`testing` runs one test, and gives an outcome. `marking` decides which tests to run on which of a
student's files. `scoring` gives points for outcomes, and `classroom` does all that for a class.
"""
