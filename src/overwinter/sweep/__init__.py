"""Cells, the jobs that simulate them, and the store that keeps them."""
