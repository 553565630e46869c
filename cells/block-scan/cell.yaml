# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Running totals
summary: Give each element the sum of its block up to that element.
points: 10

kernel: scan_blocks
grid: ceil_div(n, 256)
block: 256
params:
  - {name: in, type: int, size: n, role: in}
  - {name: out, type: int, size: n, role: out}
  - {name: n, type: int}

ranges:
  n: [0, 263001]
  in: [-8000000, 8000000]

cases:
  - {name: worked example, n: 8, in: [3, 1, 4, 1, 5, 9, 2, 6]}
  - {name: one element, n: 1, in: [7]}
  - {name: empty, n: 0}
  - {name: one past a warp, n: 33}
  - {name: around a block, n: {sweep: [255, 256, 257]}}
  - {name: any size, n: {random: [600, 4000]}}
  - {name: largest values, n: 300, in: {random: [7999000, 8000000]}}
  - {name: lowest values, n: 300, in: {random: [-8000000, -7999000]}}
  - {name: many blocks, n: 263001}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    n: {sweep: [2, 3, 31, 32, 34, 63, 64, 65, 66, 127, 128, 129, 130, 258, 511, 512, 513, 514]}
    weight: 0.1
  - {name: all the same, n: 600, in: {value: 1}, weight: 0.25}
  - {name: zeros and ties, n: 600, in: {random: [-1, 1]}, weight: 0.25}
  - name: mostly zeros
    n: 600
    in: {value: 0, plant: [{at: 5, value: 8000000, every: 300}, {at: 40, value: -8000000, every: 300}]}
    weight: 0.25
  - {name: zeros until the end, n: 600, in: {value: 0, plant: [{at: n - 1, value: 1}]}, weight: 0.25}

rules:
  - measure: in.thread_reads
    at_most: 8
    message: Let each thread load its own element once, and pass sums on inside the block.
  - measure: tree_depth
    at_most: 24
    message: >-
      Do not add the elements one by one. Let all threads add at once, and double the distance in
      each step.
  - no_library: [cub, thrust]
    message: A library would do this well, but here the scan is yours to write.

traps:
  - as_if: {exclusive: 1}
    advice: That is the exclusive scan. Each total must include the thread's own element.
  - as_if: {last_step_missing: 1}
    advice: >-
      Each total covers only the last 128 elements. A block of 256 needs one more step, with the
      distance 128.

hints:
  - >-
    Each thread holds the sum of the last 4 elements up to its own. Whose sum must it add, to hold
    the last 8?
  - >-
    Loop over the distances 1, 2, 4 and so on, below 256. In each step a thread shows its value in
    shared memory, and reads that of another. Both hand-overs need a barrier.
  - >-
    Each step is: `sums[t] = value`, barrier, `if (t >= distance) value += sums[t - distance]`,
    barrier.

quiz:
  - text: A block of {size} threads scans by doubling the distance, which starts at 1.
    given:
      size: {one_of: [64, 128, 256, 512, 1024]}
      thread: {random: [16, 63]}
      distance: {one_of: [1, 2, 4, 8]}
    steps:
      - name: rounds
        ask: How many steps does it take?
        answer: round(log2(size))
        working: Each step doubles what a thread covers, and 2^{rounds} = {size}.
      - name: start
        ask: >-
          After the step with distance {distance}, at which element does the sum of thread {thread}
          begin?
        answer: thread - 2 * distance + 1
        working: It covers {2 * distance} elements and ends at {thread}, so it begins at {start}.
    examples:
      - {size: 256, thread: 7, distance: 2, rounds: 8, start: 4}

bench: {case: {n: 2^24}, bytes: 8 * n, ceiling: copy}
