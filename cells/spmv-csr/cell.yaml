# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: A sparse matrix
summary: Multiply a matrix in CSR form by a vector, with a warp for each row.
points: 10

kernel: spmv
grid: ceil_div(rows, 4)
block: [32, 4]
params:
  - {name: row_starts, type: int, size: rows + 1, role: in, pattern: offsets, random: [0, entries]}
  - {name: columns, type: int, size: entries, role: in, random: [0, cols - 1]}
  - {name: values, type: float, size: entries, role: in}
  - {name: x, type: float, size: cols, role: in}
  - {name: y, type: float, size: rows, role: out}
  - {name: rows, type: int}

ranges:
  rows: [0, 4201]
  cols: [1, 70000]
  entries: [0, 70001]
  columns: [0, cols - 1]
  values: [-1000, 1000]
  x: [-1000, 1000]

cases:
  - name: worked example
    rows: 3
    cols: 4
    entries: 5
    row_starts: [0, 2, 2, 5]
    columns: [0, 3, 0, 1, 2]
    values: [5, 2, 1, 3, 4]
    x: [1, 2, 3, 4]
  - {name: one entry, rows: 1, cols: 1, entries: 1}
  - {name: no entries, rows: 5, cols: 5, entries: 0}
  - {name: many empty rows, rows: 50, cols: 30, entries: 40}
  - {name: around a warp, rows: 4, cols: 500, entries: 161, row_starts: [0, 31, 63, 96, 161]}
  - {name: long rows, rows: 18, cols: 2000, entries: 4000}
  - {name: any size, rows: {random: [20, 80]}, cols: {random: [500, 3000]}, entries: 100 * rows}
  - {name: no rows, rows: 0, cols: 3, entries: 0}
  - {name: many rows, rows: 4201, cols: 300, entries: 9000, values: &large {random: [-1000, 1000]}, x: *large}
  # With small whole numbers the error bound stays small, so a few lost terms show.
  - name: longest rows
    rows: 3
    cols: 70000
    entries: 70001
    row_starts: [0, 66000, 66001, 70001]
    values: &small {random: [-1, 1], step: 1}
    x: *small
  # Edge sizes and special values. They are many, so each weighs little.
  - name: a row near an edge
    length: {sweep: [2, 3, 15, 16, 17, 18, 31, 32, 33, 34, 63, 64, 65, 66, 127, 128, 129, 130]}
    rows: 3
    cols: 50
    entries: 2 * length + 1
    row_starts: {value: 0, plant: [{at: 1, value: length}, {at: 2, value: length + 1}, {at: 3, value: entries}]}
    weight: 0.1
  - name: near an edge
    rows: {sweep: [2, 6, 7, 8, 9, 31, 32, 33, 34]}
    cols: 33
    entries: 5 * rows
    weight: 0.1
  - {name: all zeros, rows: 9, cols: 40, entries: 200, values: {value: 0}, x: {value: 0}, weight: 0.25}
  - {name: all the same, rows: 9, cols: 40, entries: 200, values: {value: 3}, x: {value: 3}, weight: 0.25}
  - name: zeros and ties
    rows: 9
    cols: 40
    entries: 200
    values: {random: [-2, 2], step: 1}
    x: {random: [-2, 2], step: 1}
    weight: 0.25
  - name: all negative
    rows: 9
    cols: 40
    entries: 200
    values: {random: [-9, -1]}
    x: {random: [-9, -1]}
    weight: 0.25
  - name: tiny values
    rows: 9
    cols: 40
    entries: 200
    values: {random: [-1e-15, 1e-15]}
    x: {random: [-1e-15, 1e-15]}
    weight: 0.25
  - {name: values is zero, rows: 9, cols: 40, entries: 200, values: {value: 0}, weight: 0.25}
  - {name: x is zero, rows: 9, cols: 40, entries: 200, x: {value: 0}, weight: 0.25}
  - name: tiny times large
    rows: 9
    cols: 40
    entries: 200
    values: {random: [-1e-15, 1e-15]}
    x: {random: [-1000, 1000]}
    weight: 0.25
  - name: large times tiny
    rows: 9
    cols: 40
    entries: 200
    values: {random: [-1000, 1000]}
    x: {random: [-1e-15, 1e-15]}
    weight: 0.25
  - {name: one column, rows: 9, cols: 40, entries: 200, columns: {value: 0}, weight: 0.25}

rules:
  - when: entries >= 100 * rows && rows > 0
    measure: global_read_sectors
    at_most: 1.75 * entries
    message: >-
      Let the lanes of a warp read neighbouring entries of one row, so that the loads are coalesced.
  - measure: global_atomics
    at_most: rows
    message: Add up the lanes with warp_sum, and let one lane store the result.

traps:
  - as_if: {one_round: 1}
    advice: >-
      Only the first 32 entries of each row are added. A row may have more entries than a warp has
      lanes, so let each lane loop in steps of 32.

show:
  - when: entries >= 100 * rows && rows > 0
    text: "{global_load_sectors / entries:.2f} sectors loaded for each entry"

hints:
  - >-
    `threadIdx.y` picks the row within the block, and `threadIdx.x` is the lane. Where do the
    entries of that row begin, and where do they end?
  - >-
    Lane 0 takes entries 0, 32, 64 and so on of the row. Lane 1 takes 1, 33, 65. A lane with no
    entries must still call `warp_sum`, and an empty row must still store its 0.
  - >-
    Loop `k` from `row_starts[row] + lane`, while it is below `row_starts[row + 1]`, in steps of 32.
    Add up `values[k] * x[columns[k]]`. Lane 0 stores the `warp_sum` of that.

quiz:
  - text: >-
      A warp takes a row with row_starts[row] = {begin} and row_starts[row + 1] = {begin + length}.
    given:
      begin: {random: [0, 500]}
      length: {random: [33, 200]}
      lane: {random: [0, 31]}
    steps:
      - name: entries
        ask: How many entries has the row?
        answer: length
        working: "{begin + length} - {begin} = {entries}."
      - name: taken
        ask: How many of them does lane {lane} take?
        answer: ceil_div(length - lane, 32)
        working: >-
          It starts at {begin + lane}, and takes every 32nd below {begin + length}. That is {taken}.
    examples:
      - {begin: 100, length: 70, lane: 5, entries: 70, taken: 3}

bench:
  case: {rows: 2^17, cols: 2^16, entries: 2^24}
  bytes: 8 * entries + 8 * rows + 4 * cols
  flops: 2 * entries
  ceiling: copy
