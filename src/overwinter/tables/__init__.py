"""Logs as typed tables, which is all that a cell sees of them. Each kind is one file."""
