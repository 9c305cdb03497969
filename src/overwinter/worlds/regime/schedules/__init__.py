"""Orders of regimes: one file each, found by its name."""
