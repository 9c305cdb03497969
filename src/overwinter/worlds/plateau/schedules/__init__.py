"""The paths of the context that a study can name, one to a file."""
