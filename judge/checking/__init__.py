"""Whether a submission is the criterion asked for, judged by how it ranks splits."""
