# Exploratory: it came after keeping_answers, whose data it has. It needs the `models` extra.
question: On git histories, how much comes from the search, and how much from what is kept?
world: cases
grid:
  policy: [lru, evergreen, unlimited]
  schedule:
    type: logs
    name: nine histories
    paths:
      ["data:ovs", "data:haproxy", "data:buildroot", "data:iproute2", "data:networkmanager",
       "data:zfs", "data:dpdk", "data:strace", "data:util-linux"]
  budget: 1200
  world: # with no budget, cosine does best on unmerged notes
    - {name: cosine, search: distinct}
    - {name: cosine with merging, search: nearest, merge: true}
    - {name: hybrid, search: hybrid, merge: true}
  seed: 9
figures:
  found: {type: metric, x: world, y: overall}
