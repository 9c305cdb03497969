"""One module for each `type` of figure, with a `draw` function."""
