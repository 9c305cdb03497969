"""The schedule that a log gives."""
