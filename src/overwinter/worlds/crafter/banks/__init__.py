"""The bank, and its two keepers: rules and a model."""
