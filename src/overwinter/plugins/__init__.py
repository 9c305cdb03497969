"""Finding, loading and fingerprinting the classes that a study names."""
