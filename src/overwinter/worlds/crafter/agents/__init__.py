"""Action agents. Each is a function from a context to an action, and keeps no state."""
