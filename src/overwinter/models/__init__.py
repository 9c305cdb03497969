"""Real models: a chat endpoint with its cache and cap, a text embedder, and a local server."""
