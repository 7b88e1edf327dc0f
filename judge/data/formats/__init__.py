"""One reader for each kind of file. Each gives a `Table`, or a `Grid` that still holds one."""
