format: 1
title: Overlap copies with kernels
host: squares
params:
  - {name: x, type: float, size: n, role: in, memory: pinned}
  - {name: y, type: float, size: n, role: out, memory: pinned}
  - {name: n, type: int}
cases:
  - {name: one, n: 1}
  - {name: ragged, n: {random: [20000, 30000]}}
rules:
  - computed_by: kernels
  - name: overlap
    points: 6
    when: n >= 10000
    measure: overlapped_bytes
    at_least: 4 * n
    message: Split the work into pieces, and give them to several streams.
