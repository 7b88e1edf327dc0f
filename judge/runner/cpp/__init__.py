"""C++ submissions in the original's form: compiled into a library that a worker loads."""
