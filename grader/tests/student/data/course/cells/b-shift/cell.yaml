format: 1
title: Add one
kernel: add_one
grid: 1
block: n
params:
  - {name: data, type: int, size: n, role: inout}
  - {name: n, type: int}
cases:
  - {name: small, n: 8}
