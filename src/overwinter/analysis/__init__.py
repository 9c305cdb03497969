"""Summaries, paired tests, gates and verdicts."""
