"""Finding the table among the rows of a file that does not declare where it is."""
