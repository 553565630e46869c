# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: "Find the bug: two barriers"
summary: Every thread calls __syncthreads() once, and the kernel is still wrong.
points: 10
bug: barrier

kernel: sums_and_gaps
grid: ceil_div(n, 64)
block: 128
params:
  - {name: a, type: float, size: n, role: in}
  - {name: b, type: float, size: n, role: in}
  - {name: sums, type: float, size: n, role: out}
  - {name: gaps, type: float, size: n, role: out}
  - {name: n, type: int}

ranges:
  n: [0, 66001]
  a: [-1e6, 1e6]
  b: [-1e6, 1e6]

cases:
  - {name: empty, n: 0}
  - {name: one element, n: 1}
  - {name: one full block, n: 64}
  - {name: one over, n: 65}
  - {name: exact multiple, n: 1024}
  - {name: any size, n: {random: [200, 10000]}}
  - {name: more than 1024 blocks, n: 66001, a: {random: [-1e6, 1e6]}, b: {random: [-1e6, 1e6]}}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    n: {sweep: [2, 3, 31, 32, 33, 34, 63, 66, 127, 128, 129, 130, 255, 256, 257, 258]}
    weight: 0.1
  - {name: all zeros, n: 150, a: {value: 0}, b: {value: 0}, weight: 0.25}
  - {name: all the same, n: 150, a: {value: 3}, b: {value: 3}, weight: 0.25}
  - {name: zeros and ties, n: 150, a: {random: [-2, 2], step: 1}, b: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all negative, n: 150, a: {random: [-9, -1]}, b: {random: [-9, -1]}, weight: 0.25}
  - name: tiny beside large
    n: 150
    a: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    b: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 11}]}
    weight: 0.25
  - {name: a is zero, n: 150, a: {value: 0}, weight: 0.25}
  - {name: b is zero, n: 150, b: {value: 0}, weight: 0.25}

rules:
  - when: n >= 64
    measure: shared_reads
    at_least: n
    message: Keep the exchange. The two halves of a block pass their values through shared memory.
  - when: n >= 64
    measure: global_reads
    at_most: 3 * n
    message: Keep the exchange. The two halves of a block pass their values through shared memory.
  - writers_per_element: 1
    message: Give each element to exactly one thread.
  - elements_per_thread: 1
    message: Keep the work parallel. Every thread writes its own element.

traps:
  - finding: race
    when: barriers == 0
    advice: >-
      No __syncthreads() is left, but each half still reads what the other loads, and the halves are
      different warps. Keep one barrier, at a place that the whole block reaches.

hints:
  - On which line does thread 0 wait? On which line does thread 64 wait?
  - >-
    Two calls of `__syncthreads()` are two barriers. The whole block must meet at the same one, so
    it cannot be inside this `if`. But the halves do still need to wait for each other.
  - >-
    Use two `if` statements. The first one loads, and the second one stores. Put a single
    `__syncthreads()` between them.

quiz:
  - text: >-
      A block has {size} threads. Those with threadIdx.x < {split} take one side of an if, and the
      rest take the other. Each side has its own __syncthreads().
    given: {size: {one_of: [128, 256, 512]}, split: {random: [10, size - 10]}}
    steps:
      - name: first
        ask: How many threads reach the first barrier?
        answer: split
        working: "Threads 0 to {split - 1}: that is {first}."
      - name: missing
        ask: For how many more does that barrier wait?
        answer: size - split
        working: >-
          It needs the whole block: {size} - {first} = {missing}. They wait at the other one.
    examples:
      - {size: 128, split: 64, first: 64, missing: 64}
