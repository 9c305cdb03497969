"""The `cycle` experiment with real text, real embeddings and a real model."""
