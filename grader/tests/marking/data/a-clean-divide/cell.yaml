# yaml-language-server: $schema=../cell.schema.json
format: 1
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

rules:
  - writers_per_element: 1
    message: Give each thread an index that no other thread in the grid has.
  - elements_per_thread: 1
    message: There is a thread for every element, so no loop is needed. Let each thread do its own.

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
