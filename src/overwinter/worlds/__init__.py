"""Simulations: one package each, found by the package's name."""
