# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: The grid-stride loop
summary: Cover any number of elements with a grid of any size.
points: 10

kernel: accumulate
grid: block_count
block: block_size
params:
  - {name: x, type: float, size: n, role: in}
  - {name: y, type: float, size: n, role: inout}
  - {name: n, type: int}

ranges:
  n: [0, 263001]
  block_count: [1, 66000]
  block_size: [1, "min(1024, div(1000000, block_count))"]
  x: [-1e6, 1e6]
  y: [-1e6, 1e6]

cases:
  - {name: worked example, n: 20, block_count: 2, block_size: 4}
  - {name: empty, n: 0, block_count: 2, block_size: 32}
  - {name: one element, n: 1, block_count: 2, block_size: 32}
  - {name: more threads than elements, n: 300, block_count: 4, block_size: 256}
  - {name: exactly three rounds, n: 576, block_count: 3, block_size: 64}
  - {name: one over, n: 641, block_count: 5, block_size: 128}
  - {name: far fewer threads than elements, n: 70001, block_count: 2, block_size: 32}
  - name: any size
    n: {random: [3000, 20000]}
    block_count: {random: [2, 11]}
    block_size: {random: [2, 256]}
  - {name: one thread, n: 4200, block_count: 1, block_size: 1, x: {random: [-1e6, 1e6]}, y: {random: [-1e6, 1e6]}}
  - {name: largest blocks, n: 263001, block_count: 70, block_size: 1024}
  - {name: very many blocks, n: 1100, block_count: 66000, block_size: 1}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    n: {sweep: [2, 31, 32, 33, 34, 95, 96, 97, 98, 383, 384, 385, 386]}
    block_count: 3
    block_size: 32
    weight: 0.1
  - name: block near a warp
    block_size: {sweep: [31, 32, 33, 34, 63, 64, 65, 66]}
    block_count: 3
    n: 500
    weight: 0.1
  - {name: all zeros, n: 300, block_count: 2, block_size: 64, x: {value: 0}, y: {value: 0}, weight: 0.25}
  - {name: all the same, n: 300, block_count: 2, block_size: 64, x: {value: 3}, y: {value: 3}, weight: 0.25}
  - name: zeros and ties
    n: 300
    block_count: 2
    block_size: 64
    x: {random: [-2, 2], step: 1}
    y: {random: [-2, 2], step: 1}
    weight: 0.25
  - name: all negative
    n: 300
    block_count: 2
    block_size: 64
    x: {random: [-9, -1]}
    y: {random: [-9, -1]}
    weight: 0.25
  - name: tiny beside large
    n: 300
    block_count: 2
    block_size: 64
    x: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    y: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 11}]}
    weight: 0.25
  - {name: x is zero, n: 300, block_count: 2, block_size: 64, x: {value: 0}, weight: 0.25}
  - {name: y is zero, n: 300, block_count: 2, block_size: 64, y: {value: 0}, weight: 0.25}

rules:
  - writers_per_element: 1
    message: Give each element to exactly one thread.
  - writer: mod(i, threads)
    message: >-
      Start each thread at its global index, and step by the number of threads in the grid. Then
      neighbouring threads work on neighbouring elements.

traps:
  # The count is that of every block going from its own start to the end of the array.
  - finding: race
    when: >-
      y.writes == min(blocks, ceil_div(n, block_size)) *
      (n - block_size * (min(blocks, ceil_div(n, block_size)) - 1) / 2)
    advice: >-
      The threads step by one block, {block_size}, so each block runs on into the elements of the
      next. Step by the whole grid: gridDim.x * blockDim.x, which is {threads} here.

hints:
  - >-
    After every thread has done one element, which is the first element that is not done? Which
    thread should take it?
  - >-
    The grid has `gridDim.x` blocks of `blockDim.x` threads. Each thread jumps ahead by that many
    elements, until it is past the end.
  - >-
    Write `for (int i = first; i < n; i += stride)`, where `first` is the global index and `stride`
    is `gridDim.x * blockDim.x`. The loop's test is also the guard.

quiz:
  - text: >-
      A grid-stride loop covers {n} elements with {blocks} blocks of {size} threads. Look at the
      thread with global index {thread}.
    given:
      blocks: {random: [2, 5]}
      size: {one_of: [4, 8, 16, 32]}
      n: {random: [2 * blocks * size, 6 * blocks * size]}
      thread: {random: [0, blocks * size - 1]}
    steps:
      - name: stride
        ask: What is the stride?
        answer: blocks * size
        working: "The stride is the number of threads in the grid: {blocks} × {size} = {stride}."
      - name: second
        ask: Which is the second element that it works on?
        answer: thread + stride
        working: "It starts at {thread}, and {thread} + {stride} = {second}."
      - name: last
        ask: Which is the last?
        answer: thread + stride * div(n - 1 - thread, stride)
        working: "Keep adding {stride} up to {last}. The next, {last + stride}, is not below {n}."
    examples:
      - {n: 20, blocks: 2, size: 4, thread: 3, stride: 8, second: 11, last: 19}
