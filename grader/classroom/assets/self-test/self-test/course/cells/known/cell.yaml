format: 1
title: A known answer
points: 10
host: launch_twice
params:
  - {name: in, type: float, size: n, role: in}
  - {name: out, type: float, size: n, role: out}
  - {name: n, type: int}
cases:
  - {name: ragged, n: 100}
