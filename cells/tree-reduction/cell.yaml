# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: A sum by halves
summary: Sum an array, with a tree of additions in each block.
points: 10

kernel: sum
grid: min(ceil_div(n, 256), most_blocks)
block: 256
params:
  # Sums of these are exact in any order, so one lost element shows.
  - {name: in, type: float, size: n, role: in, random: [0.125, 2], step: 0.125}
  - {name: total, type: float, size: 1, role: inout, value: 0, tolerance: exact}
  - {name: n, type: int}

ranges:
  n: [0, 270001]
  most_blocks: [1, 1030]
  in: [-1048576, 1048576]
  total: [0, 0]

variables: {most_blocks: 8}
cases:
  - {name: worked example, n: 8, in: [3, 1, 4, 1, 5, 9, 2, 6]}
  - {name: one element, n: 1}
  - {name: empty, n: 0}
  - {name: one block, n: 256}
  - {name: ragged, n: 1000}
  - {name: negative values, n: 5000, in: {random: [-2, 1], step: 0.125}}
  - {name: any size, n: {random: [6000, 40000]}, most_blocks: {random: [2, 20]}}
  - {name: one block with many elements, n: 3000, most_blocks: 1}
  - {name: nearly a whole block, n: 255, in: {random: [-2, 2], step: 0.125}}
  - {name: large values, n: 600, in: {random: [-1048576, 1048576], step: 1024, plant: [{at: 0, value: -1048576}, {at: n - 1, value: 1048576}]}}
  - {name: small values, n: 600, in: {random: [0, 2^-16], step: 2^-26}}
  - {name: many blocks, n: 270001, most_blocks: 1030}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    n: {sweep: [2, 3, 31, 32, 33, 34, 63, 64, 65, 66, 127, 128, 129, 130, 257, 258, 511, 512, 513, 514]}
    weight: 0.1
  - {name: near a round of the grid, n: {sweep: [767, 768, 769, 770]}, most_blocks: 3, weight: 0.1}
  - {name: all zeros, n: 600, in: {value: 0}, weight: 0.25}
  - {name: all the same, n: 600, in: {value: 3}, weight: 0.25}
  - {name: zeros and ties, n: 600, in: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all negative, n: 600, in: {random: [-9, -1], step: 0.125}, weight: 0.25}
  - {name: a sum of zero, n: 600, in: {value: 1, plant: [{at: 0, value: 1 - n}]}, weight: 0.25}
  - {name: tiny values, n: 600, in: {random: [0, 2^-50], step: 2^-60}, weight: 0.25}
  - name: tiny beside large
    n: 600
    in: {value: 2^-10, plant: [{at: 3, value: 4096, every: 300}]}
    weight: 0.25

rules:
  - measure: global_atomics + shared_atomics
    counts: atomic operations
    at_most: blocks
    message: Add inside the block without atomics. Make one atomicAdd for the whole block.
  - when: n >= 128
    measure: shared_reads
    at_least: 64 * blocks
    message: Add the threads' sums as a tree in shared memory.
  # With more elements than threads, a block may rightly build several trees.
  - when: n <= threads
    measure: tree_depth
    at_most: 10
    message: Add the threads' sums as a tree, which halves the number of values in each step.
  - when: n <= threads
    measure: shared_load_requests
    counts: times that a warp loads from shared memory
    at_most: 44 * blocks
    message: >-
      Give the additions of each level to the first threads of the block, so that whole warps rest.
  - when: n >= 1000
    measure: global_read_sectors
    at_most: 1.5 * n / 8 + 2 * blocks
    message: Read the array once, with a grid-stride loop, so that the loads are coalesced.
  - measure: in.thread_reads
    at_most: 2 * ceil_div(n, threads) + 8
    message: Let every thread of every block sum its share of the elements.
  - no_library: [cub, thrust]
    message: A library would do this well, but here the tree is yours to write.

traps:
  - as_if: {n: "min(n, threads)"}
    advice: >-
      That covers only the first {threads} of the elements, one for each thread. Go on in a
      grid-stride loop.
  - as_if: {only_every: 2}
    when: n > 2
    advice: >-
      That is the sum of the elements with even indices. The last level of the tree, with half = 1,
      is missing.

show:
  - when: n >= 256
    text: >-
      for each block: {barriers / blocks:.0f} barriers, {shared_load_requests / blocks:.0f} requests
      to load from shared memory

hints:
  - >-
    First get down to one value for each thread. What should a thread with no elements put in shared
    memory?
  - >-
    Loop with `half` = 128, 64, and so on down to 1. Only threads below `half` add, but every thread
    must reach the barrier of every level.
  - >-
    In each level, `if (t < half) sums[t] += sums[t + half];` and then `__syncthreads()`, outside
    the `if`. At the end, thread 0 calls `atomicAdd(total, sums[0])`.

quiz:
  - text: A block sums {size} values by halves.
    given:
      size: {one_of: [16, 32, 64, 128, 256, 512, 1024]}
      level: {random: [1, 4]}
    steps:
      - name: levels
        ask: How many levels has the tree?
        answer: round(log2(size))
        working: Each level halves the values, and 2^{levels} = {size}.
      - name: active
        ask: How many threads add in level {level}, counting from 1?
        answer: size / 2^level
        working: "{size} / 2^{level} = {active}."
      - name: additions
        ask: How many additions are made in all?
        answer: size - 1
        working: "Each one leaves one value fewer: {size} - 1 = {additions}."
    examples:
      - {size: 256, level: 3, levels: 8, active: 32, additions: 255}

bench:
  case: {n: 2^26, most_blocks: 1024, in: {random: [-2, 2], step: 0.125}}
  bytes: 4 * n
  ceiling: copy
