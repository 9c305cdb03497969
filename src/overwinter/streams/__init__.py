"""The order in which task families arrive, and what follows from that order alone."""
