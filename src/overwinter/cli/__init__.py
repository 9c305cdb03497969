"""The `overwinter` command."""
