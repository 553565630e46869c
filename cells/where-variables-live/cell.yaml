# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Where variables live
summary: Give each variable of a kernel the right home.
points: 10

kernel: evaluate
grid: ceil_div(n, block_size)
block: block_size
params:
  - {name: x, type: float, size: n, role: in, random: [-2, 2]}
  - {name: y, type: float, size: n, role: out}
  - {name: n, type: int}
symbols:
  - {name: coefficients, type: float, size: 4, role: in}
  - {name: runs, type: int, size: 1, role: inout, memory: device, random: [1, 100]}

ranges:
  n: [0, 66001]
  block_size: [1, 1024]
  x: [-1000, 1000]
  coefficients: [-1000, 1000]
  runs: [0, 2000000000]

variables: {block_size: 128}
cases:
  - {name: worked example, n: 1, x: [2], coefficients: [1, 0, 3, 2], runs: [0]}
  - {name: empty, n: 0}
  - {name: one block, n: 100}
  - {name: one over, n: 129}
  - {name: any size, n: {random: [300, 10000]}, block_size: {one_of: [32, 96, 256]}}
  - {name: blocks of one thread, n: 5, block_size: 1}
  - {name: a grid of one thread, n: 1, block_size: 1}
  - name: large values
    n: 2100
    block_size: 1024
    x: {random: [-1000, 1000]}
    coefficients: [1000, -1000, 7, -0.001]
    runs: [2000000000]
  - {name: many blocks, n: 66001, block_size: 64}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, n: {sweep: [2, 3, 31, 32, 33, 34, 127, 128, 130, 255, 256, 257, 258]}, weight: 0.1}
  - {name: block near a warp, block_size: {sweep: [2, 31, 32, 33, 34]}, n: 110, weight: 0.1}
  - {name: all zeros, n: 150, x: {value: 0}, coefficients: {value: 0}, weight: 0.25}
  - {name: all the same, n: 150, x: {value: 3}, coefficients: {value: 3}, weight: 0.25}
  - name: zeros and ties
    n: 150
    x: {random: [-2, 2], step: 1}
    coefficients: {random: [-2, 2], step: 1}
    weight: 0.25
  - {name: all negative, n: 150, x: {random: [-9, -1]}, coefficients: {random: [-9, -1]}, weight: 0.25}
  - name: tiny values
    n: 150
    x: {random: [-1e-15, 1e-15]}
    coefficients: {random: [-1e-15, 1e-15]}
    weight: 0.25
  - {name: x is zero, n: 150, x: {value: 0}, weight: 0.25}
  - {name: coefficients is zero, n: 150, coefficients: {value: 0}, weight: 0.25}
  - name: tiny beside large
    n: 150
    x: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1000, every: 7}]}
    coefficients: [0, 1000, 1, 1e-15]
    weight: 0.25
  - {name: roots, n: 150, x: {random: [-2, 2], step: 1}, coefficients: [0, -1, 0, 1], weight: 0.25}
  - {name: only the cube, n: 150, coefficients: [0, 0, 0, 1e-15], weight: 0.25}
  - {name: only the constant, n: 150, coefficients: [1, 0, 0, 0], weight: 0.25}

rules:
  - writers_per_element: 1
    of: [y]
    message: Give each element to exactly one thread.
  - elements_per_thread: 1
    of: [y]
    message: There is a thread for every element, so no loop is needed. Let each thread do its own.

traps:
  - finding: wrong-output
    says: runs[0] was never written
    when: n == 0
    advice: A launch counts even when n is 0. Does the guard end the thread before it has counted?
  - finding: race
    says: race on runs
    advice: >-
      The whole grid has one copy of runs, and a launch adds only 1. Let just one thread of the
      whole grid change it.
  - as_if: {extra_runs: blocks - 1}
    advice: >-
      Each of the {blocks} blocks has added 1. Let just one thread of the whole grid count the
      launch.
  - as_if: {extra_runs: threads - 1}
    advice: >-
      Each of the {threads} threads has added 1. Let just one thread of the whole grid count the
      launch.

hints:
  - >-
    Ask two questions of each variable: who needs to see it, and how long must it last? The grader
    sets `coefficients` and `runs` from the host, before the launch.
  - >-
    `coefficients` and `runs` are declared outside any function, each with a qualifier. The sum is
    a plain variable in the kernel. Just one thread of the whole grid may change `runs`, also when
    n is 0.
  - >-
    Declare `__constant__ float coefficients[4];` and `__device__ int runs;`. In the kernel, put
    `if (i == 0) ++runs;` before the guard.

quiz:
  - text: "A kernel is launched with {blocks} blocks of {size} threads."
    given: {blocks: {random: [2, 20]}, size: {one_of: [32, 64, 128, 256]}}
    steps:
      - name: plain
        ask: How many copies are there of a plain variable in the kernel?
        answer: blocks * size
        working: "One for each thread: {blocks} × {size} = {plain}."
      - name: shared
        ask: How many of a __shared__ variable?
        answer: blocks
        working: "One for each block: {shared}."
      - name: device
        ask: How many of a __device__ variable?
        answer: 1
        working: One for the whole GPU, whatever the launch.
    examples:
      - {blocks: 4, size: 128, plain: 512, shared: 4, device: 1}
