# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Choosing a launch
summary: Pick a block size that wastes no lanes, and no more blocks than you need.
points: 10

host: launch_square
params:
  - {name: in, type: float, size: n, role: in}
  - {name: out, type: float, size: n, role: out}
  - {name: n, type: int}

ranges:
  n: [0, 1050001]
  in: [-1e6, 1e6]

cases:
  - {name: a million, n: 1000000}
  - {name: empty, n: 0}
  - {name: one element, n: 1}
  - {name: a thousand, n: 1000}
  # Every usual block size divides 15360, so a spare block shows whichever one is chosen.
  - {name: exact multiple, n: 15360}
  - {name: one over, n: 15361}
  - {name: any size, n: {random: [2, 20000]}}
  - {name: a multiple of odd block sizes, n: 64 * 7 * 9 * 11, in: {random: [-1e6, 1e6]}}
  - {name: more than 1024 blocks of any size, n: 1050001}
  # Edge sizes and special values. They are many, so each weighs little.
  # Each starts a process, so one case tries both a size and a kind of value.
  - {name: near an edge, n: {sweep: [32, 255, 1024, 1025]}, weight: 0.1}
  - {name: zeros and ties, n: 130, in: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all zeros, n: 31, in: {value: 0}, weight: 0.25}
  - {name: all the same and negative, n: 34, in: {value: -3}, weight: 0.25}
  - name: tiny beside large
    n: 33
    in: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    weight: 0.25

rules:
  - when: n >= 1
    measure: mod(block_threads, 32)
    counts: threads left over after a block's whole warps
    exactly: 0
    per: launch
    message: >-
      Make each block out of whole warps: a multiple of 32 threads. The last warp of any other block
      has lanes that can never work.
  - when: n >= 1
    measure: threads - n
    counts: idle threads
    at_most: block_threads - 1
    message: >-
      Leave fewer idle threads than one block holds. Here {threads - n} are idle, in blocks of
      {block_threads}, so a whole block has nothing to do.
  # This rule runs a case again, so it leaves out the large ones and most of the small.
  - computed_by: kernels
    when: n <= 32 || (n >= 256 && n <= 20000)
    message: Compute out on the GPU, with a kernel.
  - writers_per_element: 1
    message: Give each element to exactly one thread of a kernel.
  - elements_per_thread: 1
    message: Launch a thread for every element. Then no loop is needed.

traps:
  - finding: rule
    says: left over after a block's whole warps
    when: launches == 1 && block_threads == n
    advice: >-
      This block has exactly n threads. Fit the block to the warp, not to the data: keep its size
      fixed, at 256 for example, and let the guard stop the idle threads.
  - finding: invalid-launch
    says: [a block has, the limit is 1024]
    when: n > 1024
    advice: >-
      However large the array, keep the blocks small, at 256 threads for example. Only the number of
      blocks may grow with n.

show:
  - when: n >= 1 && threads >= n
    text: "idle threads: {threads - n}, wasted lanes: {wasted_lanes}"

hints:
  - The GPU runs threads in warps of 32. What happens to the last warp of a block of 1000 threads?
  - >-
    Choose a multiple of 32, up to 1024, and keep it also when n is small. Then think of the earlier
    cells: round up without a spare block, and mind n = 0.
  - >-
    Return if `n` is 0. Otherwise launch `(n + 255) / 256` blocks of 256 threads.

quiz:
  - text: >-
      {n} elements are covered by the fewest blocks of {size} threads, with one thread for each.
    given:
      thousands: {random: [2, 90]}
      n: 1000 * thousands
      size: {one_of: [40, 100, 128, 200, 256, 500, 1000]}
    steps:
      - name: blocks
        ask: How many blocks are there?
        answer: ceil_div(n, size)
        working: "{n} / {size} = {n / size:.2f}, so {blocks} blocks."
      - name: threads
        answer: blocks * size
        working: "They hold {blocks} × {size} = {threads} threads."
      - name: idle
        ask: How many threads are idle?
        answer: threads - n
        working: "{threads} - {n} = {idle}."
      - name: wasted_in_block
        ask: How many lanes does each block waste?
        answer: round_up(size, 32) - size
        working: >-
          A block takes {ceil_div(size, 32)} warps, which have {round_up(size, 32)} lanes:
          {round_up(size, 32)} - {size} = {wasted_in_block}.
      - name: wasted
        ask: How many lanes are wasted in all?
        answer: blocks * wasted_in_block
        working: "{blocks} × {wasted_in_block} = {wasted}."
    examples:
      - thousands: 1000
        n: 1000000
        size: 256
        blocks: 3907
        threads: 1000192
        idle: 192
        wasted: 0
      - thousands: 1000
        n: 1000000
        size: 1000
        blocks: 1000
        idle: 0
        wasted_in_block: 24
        wasted: 24000

bench: {case: {n: 2^24}, bytes: 8 * n, ceiling: copy}
