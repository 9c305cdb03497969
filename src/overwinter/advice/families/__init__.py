"""Advice from a log of families, where the order of work is real and success is modelled."""
