"""Task families that fall silent and return."""
