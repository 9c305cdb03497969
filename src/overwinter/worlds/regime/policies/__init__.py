"""Bandit memories: one file each, found by its name."""
