"""The game of Crafter, as text, with a memory that chooses when to speak."""
