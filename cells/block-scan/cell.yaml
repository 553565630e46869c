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

cases:
  - {name: worked example, n: 8, in: [3, 1, 4, 1, 5, 9, 2, 6]}
  - {name: one element, n: 1, in: [7]}
  - {name: empty, n: 0}
  - {name: one past a warp, n: 33}
  - {name: around a block, n: {sweep: [255, 256, 257]}}
  - {name: any size, n: {random: [600, 4000]}}

rules:
  - when: n >= 256
    require: global_load_requests <= n / 8
    message: Let each thread load its own element once, and pass sums on inside the block.
  - when: n >= 256
    require: shared_load_elements <= 24 * threads && shared_load_requests + shared_store_requests <= 320 * blocks
    message: >-
      Do not add the elements one by one. Let all threads add at once, and double the distance in
      each step.
  - when: n >= 256
    require: shared_atomics + global_atomics <= threads / 2 && shuffles <= 16 * warps
    message: A scan needs only a few steps, and no atomics. Double the distance in each step.
  - avoids: [cub, thrust]
    message: A library would do this well, but here the scan is yours to write.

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
