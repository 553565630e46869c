# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Softmax without overflow
summary: Turn each row of scores into shares that add up to 1.
points: 10

kernel: softmax
grid: ceil_div(rows, 4)
block: [32, 4]
params:
  - {name: in, type: float, size: [cols, rows], role: in, random: [-4, 4]}
  # Wide enough for a running maximum, and for shares so small that they round to zero.
  - {name: out, type: float, size: [cols, rows], role: out, tolerance: {absolute: 1e-12, relative: 1e-4}}
  - {name: rows, type: int}
  - {name: cols, type: int}

ranges:
  rows: [0, 4201]
  cols: [1, 20001]
  in: [-100000, 100000]

# `peak` is the highest score, in the cases where it is far from 0.
variables: {peak: 0}
cases:
  - {name: worked example, rows: 1, cols: 3, peak: 102, in: [100, 101, 102]}
  - {name: one column, rows: 3, cols: 1}
  - {name: empty, rows: 0, cols: 8}
  - {name: one past a warp, rows: 5, cols: 33}
  - {name: long rows, rows: 8, cols: 256}
  - {name: very negative scores, rows: 4, cols: 20, peak: -200, in: {random: [peak - 20, peak]}}
  - {name: scores far apart, rows: 6, cols: 70, in: {random: [-200, 200]}}
  - {name: any size, rows: {random: [5, 30]}, cols: {random: [34, 300]}}
  - {name: equal scores, rows: 3, cols: 45, in: {value: 7}}
  # In these two, one score of each row is far above the rest. So the shares are 0 and 1, and an
  # answer that works with the logarithm of the sum loses no digits.
  - name: lowest scores
    rows: 5
    cols: 37
    peak: -99850
    in: {value: -100000, plant: [{at: 3, value: peak, every: cols}]}
  - name: the maximum in each column
    rows: 133
    cols: rows
    in: {random: [-100000, 90000], plant: [{at: 0, value: 100000, every: cols + 1}]}
  - name: longest rows
    rows: 4
    cols: 20001
    in: {random: [-4, 4], plant: [{at: cols - 1, value: 9}, {at: 2 * cols - 1, value: 1000}]}
  - {name: many rows, rows: 4201, cols: 3}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    cols: {sweep: [2, 4, 31, 32, 34, 63, 64, 65, 66, 127, 128, 129, 130, 255, 256, 257, 258, 1023, 1024, 1025, 1026]}
    rows: 3
    weight: 0.1
  - {name: near an edge, rows: {sweep: [1, 2, 7, 9, 10, 31, 32, 33, 34]}, cols: 35, weight: 0.1}
  - {name: all zeros, rows: 5, cols: 70, in: {value: 0}, weight: 0.25}
  - {name: zeros and ties, rows: 5, cols: 70, in: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all negative, rows: 5, cols: 70, in: {random: [-9, -1]}, weight: 0.25}
  - name: tiny beside large
    rows: 5
    cols: 70
    in: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 100, every: 140}]}
    weight: 0.25
  # Each of the low scores is negligible, and together they are not.
  - name: one peak over a long tail
    tail: {sweep: [-10, -14, -17]}
    rows: 1
    cols: 20001
    in: {value: tail, plant: [{at: 777, value: 0}]}
    weight: 0.1
  # As far from 0 as the task lets the highest scores of a row lie close together.
  - name: close scores
    peak: {sweep: [-490, 500]}
    rows: 5
    cols: 70
    in: {random: [peak - 10, peak]}
    weight: 0.1

rules:
  - when: cols >= 128
    measure: global_read_sectors
    at_most: "(mod(cols, 32) == 0 ? 5 : 7) * rows * cols / 8"
    message: >-
      Let the lanes of a warp share each pass over the row, side by side, so that the loads are
      coalesced.
  - when: cols >= 128
    measure: shared_load_requests + global_atomics + shared_atomics
    counts: atomics and load requests to shared memory
    at_most: rows * cols / 3
    message: Let each lane work through its own columns. Then combine the lanes with shuffles.
  - no_library: [cub, thrust]
    message: A library would do this well, but here the reductions are yours to write.

traps:
  # Two passes over the row and two reductions mean a running maximum.
  - finding: wrong-output
    says: is NaN
    when: cols < 32 && peak == 0 && shuffles >= 10 * rows && global_reads <= 2 * rows * cols
    advice: >-
      Some lanes have no column here, so their maximum stays -INFINITY. If two of them are merged,
      -INFINITY less -INFINITY is NaN.
  - finding: wrong-output
    says: is NaN
    when: peak > 0 && shuffles <= 5 * rows && global_reads <= 2 * rows * cols
    advice: >-
      Scores here reach {peak}, and expf is infinite from 89 on. Infinity divided by infinity is
      NaN. Is the maximum of the row subtracted first?
  - finding: wrong-output
    says: is NaN
    when: peak < 0 && global_reads >= 3 * rows * cols
    advice: >-
      No score here is above {peak}. If the search for the maximum starts higher than that, every
      power is 0, and 0 / 0 is NaN. Does it start at -INFINITY?

hints:
  - >-
    The warp makes three passes over its row. What must every lane know before the second? And
    before the third?
  - >-
    Write `warp_max` like `warp_sum`, with `fmaxf`. A lane with no columns must not change the
    result, so start the maximum at `-INFINITY`, not at 0.
  - >-
    In each pass, loop from `lane` to `cols` in steps of 32. Find `peak`, then `sum`, the total of
    `expf(score - peak)`. Then store `expf(score - peak) / sum`.

quiz:
  - text: A row has the scores {low}, {low + 1} and {low + gap}.
    given:
      low: {random: [90, 500]}
      gap: {random: [2, 4]}
    steps:
      - name: shifted
        ask: What does the first score become when the maximum is subtracted?
        answer: 0 - gap
        working: "{low} - {low + gap} = {shifted}."
      - name: share
        ask: What share does the last score get, to two decimals? Take e as 2.718.
        answer: 1 / (1 + 2.718^(1 - gap) + 2.718^(0 - gap))
        within: 0.01
        working: >-
          The powers are {2.718^(0 - gap):.3f}, {2.718^(1 - gap):.3f} and 1. So it gets 1 / {1 /
          share:.3f} = {share:.3f}.
    examples:
      - {low: 100, gap: 2, shifted: -2, share: 0.665}

bench: {case: {rows: 16384, cols: 1024}, bytes: 8 * rows * cols, ceiling: copy}
