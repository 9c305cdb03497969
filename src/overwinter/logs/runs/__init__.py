"""Agent runs as tools export them: a request is a text, and the tools used are its answers."""
