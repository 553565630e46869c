# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Scan a whole array
summary: Join the scans of many blocks, with one launch after another.
points: 10

host: scan
params:
  - {name: in, type: int, size: n, role: in}
  - {name: out, type: int, size: n, role: out}
  - {name: totals, type: int, size: "ceil_div(n, 256)", role: scratch}
  - {name: n, type: int}

ranges:
  n: [0, 263001]
  in: [-8000, 8000]

cases:
  - {name: one element, n: 1, in: [7]}
  - {name: empty, n: 0}
  - {name: around a block, n: {sweep: [256, 257]}}
  - {name: ragged, n: 1000}
  - {name: more totals than a block has threads, n: 66000}
  - {name: any size, n: {random: [1100, 9000]}}
  - {name: large negative values, n: 3001, in: {random: [-8000, -7000]}}
  # Its sums pass 2^24, where a float skips whole numbers, and its totals take five rounds.
  - {name: more than 1024 totals, n: 263001, in: {random: [7000, 8000]}}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, n: {sweep: [2, 31, 32, 33, 34, 255, 258, 1023, 1024, 1025, 1026]}, weight: 0.1}
  - {name: all zeros, n: 700, in: {value: 0}, weight: 0.25}
  - {name: all the same, n: 700, in: {value: 1}, weight: 0.25}
  - {name: zeros and ties, n: 700, in: {random: [-1, 1]}, weight: 0.25}
  - name: mostly zeros
    n: 700
    in: {value: 0, plant: [{at: 5, value: 8000, every: 300}, {at: 40, value: -8000, every: 300}]}
    weight: 0.25

rules:
  - when: n >= 1000
    measure: global_writes
    at_least: n
    message: >-
      Scan on the GPU: each block's elements first, and then their totals.
  # Atomics are left out here, since a block may rightly poll for the total before its own.
  - when: n >= 1000
    measure: global_load_requests
    counts: load requests to global memory
    at_most: n / 2
    message: >-
      Scan with all threads at work: each block's elements first, and then their totals.
  - when: n >= 1000
    measure: in.reads + out.reads
    counts: elements read from in and out
    at_most: 6 * n
    message: A block needs only its own elements, and the totals of the blocks before it.
  - when: n >= 1000
    measure: launches
    at_most: 8
    message: Scan all blocks in one launch. A block needs only the totals of the blocks before it.
  - measure: leaked_allocations
    at_most: 0
    message: Free whatever you allocate.
  - computed_by: kernels
    when: n <= 20000
    message: Compute the scan on the GPU, with a kernel.
  - no_library: [cub, thrust]
    message: A library would do this well, but here the scan is yours to write.
  - elements_per_thread: 32
    message: Launch more blocks for a longer array, so that no thread has much of it to do.

traps:
  - as_if: {no_offsets: 1}
    advice: >-
      Each block of 256 is scanned, but starts again from 0. Add to it the sum of all the blocks
      before.
  - as_if: {unscanned_totals: 1}
    advice: >-
      Each block has the total of the one block before it. It needs the sum of all the blocks
      before, so scan the totals first.

hints:
  - >-
    After each block has scanned its own part, what is missing from every element of block 2? When
    is it safe to read that?
  - >-
    Write three kernels: scan each block and save its total; scan the totals; add to each block the
    scanned total of the block before it. Launch nothing when n is 0.
  - >-
    Scan the totals with one block, 256 at a time. Keep a shared `carry`, the sum of all earlier
    rounds, and add it to each result. The last thread updates it, between two barriers.

quiz:
  - text: An array of {n} ones is scanned in blocks of {size}.
    given:
      n: {random: [2000, 9000]}
      size: {one_of: [64, 128, 256]}
      block: {random: [1, 6]}
    steps:
      - name: totals
        ask: How many block totals are there?
        answer: ceil_div(n, size)
        working: "{n} / {size}, rounded up, is {totals}."
      - name: offset
        ask: What is added to every element of block {block}?
        answer: block * size
        working: "The totals of the blocks before it: {block} × {size} = {offset}."
    examples:
      - {n: 1000, size: 256, block: 2, totals: 4, offset: 512}

# No sum of these inputs overflows.
bench: {case: {n: 2^24, in: {random: [-100, 100]}}, bytes: 8 * n, ceiling: copy}
