"""The memory that runs inside an agent."""
