# Simulate on a Slurm cluster. docs/reference/running.md tells how to name an account or a partition.
executor: slurm
jobs: 100
# Tables, tests and figures are made on the submit host, which other people use too.
local-cores: 2
# A shared file system can be slow to show what a node wrote.
latency-wait: 60
