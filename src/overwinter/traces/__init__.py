"""Traces of real agents: checking them, and finding their regimes."""
