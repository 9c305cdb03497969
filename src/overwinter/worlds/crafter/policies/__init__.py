"""Memory arms: one file each, found by its name."""
