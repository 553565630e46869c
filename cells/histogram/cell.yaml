# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: A private histogram
summary: Count bytes in shared memory first, so that few atomics reach global memory.
points: 10

kernel: histogram
grid: min(ceil_div(n, block_size), most_blocks)
block: block_size
params:
  - {name: bytes, type: unsigned char, size: n, role: in, random: [0, 255]}
  - {name: bins, type: int, size: 256, role: inout, value: 0}
  - {name: n, type: int}

ranges:
  n: [0, 140001]
  block_size: [1, 1024]
  most_blocks: [1, 1030]
  bytes: [0, 255]
  bins: [0, 0]

variables: {block_size: 256, most_blocks: 4}
cases:
  - {name: a few bytes, n: 6, bytes: [2, 0, 2, 255, 2, 0]}
  - {name: one byte, n: 1}
  - {name: empty, n: 0}
  - {name: more bytes than threads, n: 10000}
  - {name: all the same, n: 5000, bytes: {value: 7}}
  - {name: fewer threads than bins, n: 4100, block_size: 96}
  - {name: more threads than bins, n: 4100, block_size: 512}
  - {name: any size, n: {random: [8000, 30000]}, most_blocks: {random: [2, 8]}}
  - {name: one thread, n: 700, block_size: 1, most_blocks: 1}
  - {name: part of a warp over, n: 4200, block_size: 100}
  - {name: large counts, n: 140001, block_size: 1024, most_blocks: 2, bytes: {value: 255}}
  - {name: many blocks, n: 34000, block_size: 32, most_blocks: 1030}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    n: {sweep: [2, 3, 31, 32, 33, 34, 255, 256, 257, 258, 1023, 1024, 1025, 1026]}
    weight: 0.1
  - name: block near an edge
    block_size: {sweep: [31, 32, 33, 34, 127, 128, 129, 130, 255, 256, 257, 258]}
    n: 1100
    most_blocks: 3
    weight: 0.1
  - {name: one value, byte: {sweep: [0, 1, 127, 128]}, n: 1100, bytes: {value: byte}, weight: 0.1}
  - {name: zeros and ties, n: 1100, bytes: {random: [0, 2]}, weight: 0.25}

rules:
  - measure: global_atomics
    at_most: 256 * blocks
    message: >-
      Count in the block's own bins, in shared memory. Then add each of them to global memory once.
  - when: n >= 4096 && block_size >= 32
    measure: global_load_sectors
    counts: sectors loaded from global memory
    at_most: n / 7
    message: Let neighbouring threads read neighbouring bytes, so that the loads are coalesced.
  - measure: bytes.thread_reads
    at_most: 2 * ceil_div(n, threads) + 16
    message: Let every thread of every block count its share of the bytes.
  - no_library: [cub, thrust]
    message: A library would do this well, but here the counting is yours to write.

traps:
  - as_if: {n: "min(n, threads)"}
    advice: >-
      That covers only the first {threads} of the bytes, one for each thread. Go on in a grid-stride
      loop.

show:
  - when: n >= 4096
    text: "{global_atomics} global atomics for {n} bytes"

hints:
  - >-
    There are three parts: clear, count, merge. Which of them must be finished by the whole block
    before the next begins?
  - >-
    Shared memory does not start at zero. The threads of a block still compete for its bins, so they
    need `atomicAdd` there too. A block may have more or fewer threads than there are bins.
  - >-
    Clear and merge with `for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)`. Between
    them, count in a grid-stride loop, with a `__syncthreads()` before it and after it.

quiz:
  - text: "{blocks} blocks count {n} bytes in 256 bins."
    given:
      blocks: {random: [2, 40]}
      n: {one_of: [100000, 500000, 1000000]}
    steps:
      - name: merged
        ask: With private bins, how many global atomics are there at most?
        answer: 256 * blocks
        working: "One for each bin of each block: 256 × {blocks} = {merged}."
      - name: gain
        ask: How many times fewer is that than one for each byte? Round down.
        answer: div(n, merged)
        working: "{n} / {merged}, rounded down, is {gain}."
    examples:
      - {blocks: 20, n: 1000000, merged: 5120, gain: 195}

bench: {case: {n: 2^26, most_blocks: 1024}, bytes: n, ceiling: copy}
