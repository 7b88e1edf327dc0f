"""From a `Table` to a `Dataset`: which column is the label, and what each one holds."""
