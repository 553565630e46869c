format: 1
cases:
  - {name: kept back, n: 777}
