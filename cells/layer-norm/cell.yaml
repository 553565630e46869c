# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Layer norm
summary: Give each row a mean of 0 and a variance of 1, with a block for each row.
points: 10

kernel: layer_norm
grid: rows
block: 256
params:
  - {name: in, type: float, size: [cols, rows], role: in}
  - {name: scale, type: float, size: cols, role: in, random: [0.5, 1.5]}
  - {name: shift, type: float, size: cols, role: in}
  # The computed bound would allow for the cancellation that this cell teaches to avoid.
  - {name: out, type: float, size: [cols, rows], role: out, tolerance: {absolute: 5e-3, relative: 1e-4}}
  - {name: cols, type: int}
  - {name: epsilon, type: float, value: 1e-5}

ranges:
  rows: [1, 1100]
  cols: [1, 20001]
  epsilon: [1e-9, 1]
  in: [-10000, 10000]
  scale: [-4, 4]
  shift: [-4, 4]

variables: {offset: 0}
cases:
  - {name: worked example, rows: 1, cols: 4, in: [2, 2, 6, 6], scale: {value: 1}, shift: {value: 0}}
  - {name: one column, rows: 2, cols: 1}
  - {name: all the same, rows: 2, cols: 40, in: {value: 3}}
  - {name: tiny values, rows: 2, cols: 100, in: {random: [-0.002, 0.002]}}
  - {name: far from zero, rows: 6, cols: 257, offset: 1000, in: {random: [offset - 1, offset + 1]}}
  - {name: long rows, rows: 3, cols: 2048}
  - {name: any size, rows: {random: [2, 12]}, cols: {random: [33, 900]}}
  - {name: one past a block, rows: 4, cols: 257}
  - {name: least epsilon, rows: 2, cols: 100, epsilon: 1e-9, in: {random: [-1e-4, 1e-4]}}
  - {name: greatest epsilon, rows: 2, cols: 100, epsilon: 1}
  - name: large values
    rows: 3
    cols: 1501
    in: {random: [-10000, 10000]}
    scale: {random: [-4, 4]}
    shift: {random: [-4, 4]}
  # In a long row, one ordinary value that a sum leaves out would hide in the tolerance.
  - name: longest rows
    rows: 2
    cols: 20001
    in: {plant: [{at: cols - 1, value: 100, every: cols}]}
  - {name: many rows, rows: 1100, cols: 61}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    cols: {sweep: [2, 3, 31, 32, 33, 34, 63, 64, 65, 66, 127, 128, 129, 130, 255, 256, 258, 511, 512, 513, 514, 1023, 1024, 1025, 1026]}
    rows: 2
    weight: 0.1
  - {name: all zeros, rows: 3, cols: 300, shift: {value: 0}, in: {value: 0}, weight: 0.25}
  - name: zeros and ties
    rows: 3
    cols: 300
    scale: {random: [-2, 2], step: 1}
    shift: {random: [-2, 2], step: 1}
    in: {random: [-2, 2], step: 1}
    weight: 0.25
  - name: all negative
    rows: 3
    cols: 300
    scale: {random: [-4, -1]}
    shift: {random: [-4, -1]}
    in: {random: [-9, -1]}
    weight: 0.25
  - name: tiny beside large
    rows: 3
    cols: 300
    in: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 10000, every: 97}]}
    weight: 0.25
  - {name: no scale, rows: 3, cols: 300, scale: {value: 0}, weight: 0.25}
  - name: a mean of exactly zero
    rows: 3
    cols: 300
    shift: {value: 0}
    in: {value: 0, plant: [{at: 1, value: 2, every: 3}, {at: 2, value: -2, every: 3}]}
    weight: 0.25
  - name: long rows far from zero
    rows: 2
    cols: 2050
    offset: -250
    in: {random: [offset - 1, offset + 1]}
    weight: 0.25
  - name: a large first value
    rows: 2
    cols: 300
    in: {plant: [{at: 0, value: 6, every: cols}]}
    weight: 0.25

rules:
  - when: cols >= 1024
    measure: global_read_sectors
    at_most: "(mod(cols, 8) == 0 ? 7 : 8.75) * rows * cols / 8"
    message: >-
      Let the threads of a block share each pass over the row, side by side, so that the loads are
      coalesced.
  - when: cols >= 1024
    measure: shared_load_requests + global_atomics + shared_atomics
    counts: atomics and load requests to shared memory
    at_most: rows * cols / 3
    message: Let each thread sum its own columns. Then combine the threads with a reduction.
  - no_library: [cub, thrust]
    message: A library would do this well, but here the reductions are yours to write.

traps:
  - as_if: {epsilon: 1e-5}
    advice: >-
      These are the results for an epsilon of 1e-5, and here it is {epsilon}. Use the argument.
  - as_if: {one_less: 1}
    when: cols > 1
    advice: The sum of squares is divided by cols - 1. Layer norm divides it by cols.
  - finding: wrong-output
    says: is NaN
    when: cols == 1
    advice: >-
      A row of one value has a variance of 0. Is epsilon added under the root, and is the sum of
      squares divided by cols, not by cols - 1?
  - finding: wrong-output
    when: offset > 0
    advice: >-
      These values all lie near {offset}. If you take the variance as the mean of the squares less
      the square of the mean, a float loses it between those two large numbers. Subtract the mean
      before squaring.

hints:
  - >-
    You need two sums over the block, and the second depends on the first. Write a `block_sum` that
    gives its result to every thread.
  - >-
    In `block_sum`, lane 0 of each warp stores its `warp_sum` in shared memory. After a barrier,
    every thread adds up those 8 values. What must happen before the next call overwrites them?
  - >-
    End `block_sum` with a second barrier. Sum `x[c]` for the mean, and then the squares of `x[c] -
    mean` for the variance. Multiply by `rsqrtf(variance + epsilon)`.

quiz:
  - text: A row is {low}, {low}, {low + 2 * gap}, {low + 2 * gap}.
    given:
      low: {random: [1, 50]}
      gap: {random: [2, 9]}
    steps:
      - name: mean
        ask: What is its mean?
        answer: low + gap
        working: "{4 * (low + gap)} / 4 = {mean}."
      - name: variance
        ask: What is its variance?
        answer: gap * gap
        working: >-
          Every value is {gap} from the mean, so the mean of the squared distances is {variance}.
    examples:
      - {low: 2, gap: 2, mean: 4, variance: 4}

bench: {case: {rows: 8192, cols: 2048}, bytes: 8 * (rows + 1) * cols, ceiling: copy}
