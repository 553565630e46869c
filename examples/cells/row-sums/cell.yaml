format: 1
title: Row sums, as a whole program
program:
  arguments: [matrix.txt, sums.txt]
  tolerance: {absolute: 1e-3}
  ignore: ["debug:*"]
params:
  - {name: matrix, type: float, size: [cols, rows], role: in}
  - {name: rows, type: int}
  - {name: cols, type: int}
cases:
  - {name: ragged, rows: {random: [130, 200]}, cols: 7}
  - name: from the handout
    rows: 2
    cols: 3
    inputs: {matrix.txt: data/matrix.txt}
    expected: {sums.txt: data/sums.txt}
rules:
  - {measure: global_writes, at_least: rows, message: A kernel must compute the sums.}
