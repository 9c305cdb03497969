# Simulate through any scheduler. Give --cluster-generic-submit-cmd, as docs/reference/running.md shows.
executor: cluster-generic
jobscript: jobscript.sh
jobs: 100
local-cores: 2
latency-wait: 60
