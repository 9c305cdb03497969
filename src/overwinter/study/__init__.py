"""Study files: reading, validation, grid expansion and registration."""
