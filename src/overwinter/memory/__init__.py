"""Entries, stores and the interface that memory policies implement."""
