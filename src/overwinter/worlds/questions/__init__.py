"""Notes in free words, and the questions that need them."""
