"""Episode lengths."""
