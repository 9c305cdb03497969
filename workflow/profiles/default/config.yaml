# Snakemake reads this by itself. profiles/default, beside the root's Snakefile, links to it.

# The planner decides what is stale by content, and rewrites only the settings that changed.
rerun-triggers: [mtime]
# The planner holds a lock of its own, which a hard kill cannot leave behind.
nolock: true
rerun-incomplete: true
# A failed cell stops only the studies that need it.
keep-going: true
# The default scheduler solves an integer program, at 2.5 times the cost.
scheduler: greedy
# Mix the jobs. By file size, one policy runs first, and the time left follows its pace alone.
scheduler-greedy-omit-prioritize-by-temp-and-input: true
# One line of progress, in place of a paragraph for each job.
logger: [overwinter]
