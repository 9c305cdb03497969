"""The clocks that a study can name, one to a file."""
