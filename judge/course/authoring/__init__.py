"""What `judge new` writes: an assignment, and the part of it that students get."""
