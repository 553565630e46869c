# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: The clean divide
summary: Add two vectors, with one thread for each element.
points: 10

kernel: vector_add
grid: n / block_size
block: block_size
params:
  - {name: a, type: float, size: n, role: in}
  - {name: b, type: float, size: n, role: in}
  - {name: c, type: float, size: n, role: out}
  - {name: n, type: int}

ranges:
  n: [1, 132000]
  block_size: [1, 1024]
  a: [-1e6, 1e6]
  b: [-1e6, 1e6]

cases:
  - {name: worked example, n: 12, block_size: 4}
  - {name: one element, n: 1, block_size: 1}
  - {name: blocks of 32, n: 96, block_size: 32}
  - {name: blocks of 256, n: 1024, block_size: 256}
  - {name: blocks of 1024, n: 3072, block_size: 1024}
  - name: any size
    block_count: {random: [2, 60]}
    block_size: {random: [2, 300]}
    n: block_count * block_size
  - {name: large values, n: 2000, block_size: 100, a: {random: [-1e6, 1e6]}, b: {random: [-1e6, 1e6]}}
  - {name: very many blocks, n: 132000, block_size: 2}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: three blocks
    block_size: {sweep: [2, 3, 31, 32, 33, 34, 63, 64, 65, 66, 127, 128, 129, 130, 255, 256, 257, 258, 511, 512, 513, 514, 1023]}
    n: 3 * block_size
    weight: 0.1
  - {name: few blocks, n: {sweep: [32, 64, 128, 160]}, block_size: 32, weight: 0.1}
  - {name: all zeros, n: 192, block_size: 64, a: {value: 0}, b: {value: 0}, weight: 0.25}
  - {name: all the same, n: 192, block_size: 64, a: {value: 3}, b: {value: 3}, weight: 0.25}
  - name: zeros and ties
    n: 192
    block_size: 64
    a: {random: [-2, 2], step: 1}
    b: {random: [-2, 2], step: 1}
    weight: 0.25
  - {name: all negative, n: 192, block_size: 64, a: {random: [-9, -1]}, b: {random: [-9, -1]}, weight: 0.25}
  - name: tiny beside large
    n: 192
    block_size: 64
    a: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    b: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 11}]}
    weight: 0.25
  - {name: a is zero, n: 192, block_size: 64, a: {value: 0}, weight: 0.25}
  - {name: b is zero, n: 192, block_size: 64, b: {value: 0}, weight: 0.25}

rules:
  - writers_per_element: 1
    message: Give each thread an index that no other thread in the grid has.
  - elements_per_thread: 1
    message: There is a thread for every element, so no loop is needed. Let each thread do its own.

traps:
  - finding: out-of-bounds
    when: n == 1 && finding.index == 1
    advice: >-
      The only thread is thread 0 of block 0, and its index comes out as 1. Blocks, threads and
      elements all count from 0.

hints:
  - Every thread runs the same code. Which built-in variables tell one thread from another?
  - >-
    threadIdx.x starts again at 0 in every block. How many threads are in all the blocks before
    this one?
  - >-
    The blocks before this one hold blockIdx.x * blockDim.x threads. Add threadIdx.x to get the
    index i, then set c[i].

quiz:
  - text: >-
      A launch has {blocks} blocks of {size} threads, one thread for each of {blocks * size}
      elements. Look at thread {thread} of block {block}.
    given:
      blocks: {random: [3, 9]}
      size: {one_of: [4, 8, 16, 32, 64, 128]}
      block: {random: [1, blocks - 1]}
      thread: {random: [0, size - 1]}
    steps:
      - name: before
        answer: block * size
        working: "The blocks before block {block} hold {block} × {size} = {before} threads."
      - name: index
        ask: Which element does it work on?
        answer: before + thread
        working: "Add its place in its own block: {before} + {thread} = {index}."
    examples:
      - {blocks: 3, size: 4, block: 2, thread: 3, index: 11}
