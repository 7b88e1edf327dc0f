"""A submission and a dataset in, a result out."""
