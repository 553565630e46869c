format: 1
title: A fast transpose
points: 20
kernel: transpose
grid: [ceil_div(n, 32), ceil_div(n, 32)]
block: [32, 8]
params:
  - {name: in, type: float, size: [n, n], role: in}
  - {name: out, type: float, size: [n, n], role: out}
  - {name: n, type: int}
cases:
  - {name: ragged, n: {random: [33, 63]}}
  - {name: whole tiles, n: 128}
rules:
  - {name: coalesced, points: 6, when: n == 128, measure: global_write_sectors, at_most: n * n / 8}
  - {name: no bank conflicts, points: 2, measure: shared_conflicts, at_most: 0}
bench:
  case: {n: 4096}
  bytes: 8 * n * n
  marks:
    - {name: near the model, points: 4, milliseconds: 1.5 * model}
