# Exploratory: it came after keeping_citations, whose data it has. It needs the `models` extra.
question: On commits that cite others, how much comes from the search, and how much from what is kept?
world: {type: questions, top_k: 10}
grid:
  policy: [lru, evergreen, unlimited]
  schedule:
    type: logs
    name: seven histories
    paths:
      ["data:ovs_citations", "data:haproxy_citations", "data:buildroot_citations",
       "data:iproute2_citations", "data:networkmanager_citations", "data:zfs_citations",
       "data:dpdk_citations"]
  budget: 9600
  world: [{name: cosine, search: nearest}, {name: hybrid}]
  seed: 7
figures:
  found: {type: metric, x: world, y: overall}
