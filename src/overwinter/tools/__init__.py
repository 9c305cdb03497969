"""What the commands do beyond running studies."""
