"""What the Snakemake workflow calls: the plan, and one entry point per rule."""
