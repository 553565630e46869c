format: 1
title: Any maximum
kernel: find_maximum
grid: ceil_div(rows, 64)
block: 64
checker: check
params:
  - {name: x, type: int, size: [cols, rows], role: in, random: [0, 9]}
  - {name: where, type: int, size: rows, role: out}
  - {name: rows, type: int}
  - {name: cols, type: int}
cases:
  - {name: many ties, rows: 100, cols: 40}
  - {name: any size, rows: {random: [20, 200]}, cols: {random: [2, 9]}}
