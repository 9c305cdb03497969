"""One module for each rule, with a `run(layout, name)` function."""
