# It needs the `models` extra. It was registered together with keeping_citations, on the same data.
question: On commits that cite earlier ones, does evergreen with a searched archive find as much as unlimited memory?
world: {type: questions, top_k: 10, archive: true}
grid:
  policy: [evergreen, unlimited]
  schedule:
    type: logs
    name: seven histories
    paths:
      ["data:ovs_citations", "data:haproxy_citations", "data:buildroot_citations",
       "data:iproute2_citations", "data:networkmanager_citations", "data:zfs_citations",
       "data:dpdk_citations"]
  budget: [4800, 9600, 19200]
  seed: 7
gates:
  near_unlimited: {metric: overall, policy: evergreen, versus: unlimited, test: greater, margin: -0.01}
figures:
  found: {type: metric, x: budget, y: [overall, held]}
