"""One module for each kind of file, with a function that gives its `Source`."""
