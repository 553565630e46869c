# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: A sum by shuffles
summary: Sum an array, passing values between the lanes of a warp with no shared memory between them.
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
  - {name: one block, n: 256}
  - {name: part of a warp, n: 20}
  - {name: ragged, n: 1000}
  - {name: more elements than threads, n: 10000}
  - {name: negative values, n: 5000, in: {random: [-2, 1], step: 0.125}}
  - {name: one element, n: 1}
  - {name: empty, n: 0}
  - {name: any size, n: {random: [2048, 100000]}, most_blocks: {random: [2, 20]}}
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
  - when: n >= 32
    measure: shuffles
    at_least: 4 * blocks
    message: Add up the lanes of a warp with shuffles, such as __shfl_down_sync.
  - measure: shared_writes + global_writes
    counts: values written to shared or global memory
    at_most: 64 * blocks
    message: Sum each warp in registers first. Shared memory needs only one value from each warp.
  - measure: barriers
    at_most: 2 * blocks
    message: >-
      A shuffle needs no barrier. The block has to meet only once, to collect its warps' sums.
  # With more elements than threads, a warp may rightly shuffle in each round of its loop.
  # 18 lets the last warp to take a ticket add up the sums. Collecting half a warp in a loop takes 20.
  - when: n <= threads
    measure: tree_depth
    at_most: 18
    message: >-
      Do not collect the lanes one by one, in a loop or with atomics on one word. Halve the distance
      with each shuffle.
  - measure: global_atomics
    at_most: blocks
    message: Combine the sums of a block's warps, and make one atomicAdd for the whole block.
  - when: n >= 1000
    measure: global_read_sectors
    at_most: 1.5 * n / 8 + 2 * blocks
    message: Read the array once, with a grid-stride loop, so that the loads are coalesced.
  - measure: in.thread_reads
    at_most: 2 * ceil_div(n, threads) + 8
    message: Let every thread of every block sum its share of the elements.
  - no_library: [cub, thrust]
    message: A library would do this well, but here the shuffles are yours to write.

traps:
  - as_if: {n: "min(n, threads)"}
    advice: >-
      That covers only the first {threads} of the elements, one for each thread. Go on in a
      grid-stride loop.
  - as_if: {last_shuffle_missing: 1}
    when: n > 2
    advice: >-
      That is the sum of only the even lanes of the even warps. The last shuffle, with distance 1,
      is missing.

show:
  - when: n >= 256
    text: "shuffles a block: {shuffles / blocks:.0f}, barriers a block: {barriers / blocks:.0f}"

hints:
  - >-
    There are three levels: a thread sums its elements, a warp sums its threads, and a block sums its
    warps. Which of them needs shared memory?
  - >-
    In `warp_sum`, add `__shfl_down_sync(0xffffffff, value, distance)` to the value, for the distances
    16, 8, 4, 2 and 1. No thread may return early: one with no elements brings a 0.
  - >-
    Lane 0 of each warp stores its sum in a shared array of 8. After `__syncthreads()`, warp 0 calls
    `warp_sum` again, with 0 in lanes 8 to 31, and thread 0 makes the `atomicAdd`.

quiz:
  - text: "A block of {size} threads sums by shuffles: first in every warp, then once more in warp 0."
    given:
      size: {one_of: [64, 128, 256, 512, 1024]}
      distance: {one_of: [16, 8, 4, 2]}
    steps:
      - name: held
        ask: After the step with distance {distance}, how many lanes' values has lane 0 summed?
        answer: 32 / distance
        working: "Distance 16 gives it 2, and each step doubles that: 32 / {distance} = {held}."
      - name: stored
        ask: How many values go through shared memory?
        answer: size / 32
        working: "One for each warp: {size} / 32 = {stored}."
      - name: count
        ask: How many shuffles do the block's warps make in all?
        answer: 5 * (stored + 1)
        working: "Five for each warp, and five more in warp 0: 5 × {stored} + 5 = {count}."
    examples:
      - {size: 256, distance: 4, held: 8, stored: 8, count: 45}

bench:
  case: {n: 2^26, most_blocks: 1024, in: {random: [-2, 2], step: 0.125}}
  bytes: 4 * n
  ceiling: copy
