# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: "Find the bug: a race between blocks"
summary: A kernel updates an array in place, and its barrier is not enough.
points: 10
bug: race

host: launch_differences
params:
  - {name: data, type: float, size: n, role: inout}
  - {name: scratch, type: float, size: n, role: scratch}
  - {name: n, type: int}

ranges:
  n: [0, 263001]
  data: [-1e6, 1e6]

cases:
  - {name: empty, n: 0}
  - {name: one element, n: 1}
  - {name: one block, n: 256}
  - {name: one over, n: 257}
  - {name: two over, n: 258}
  - {name: worked example, n: 1000}
  - {name: more than any one block, n: 4096}
  - {name: any size, n: {random: [1100, 20000]}}
  - {name: two elements, n: 2}
  - {name: more than 1024 blocks, n: 263001, data: {random: [-1e6, 1e6]}}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, n: {sweep: [3, 31, 32, 33, 34, 255, 1023, 1024, 1025, 1026]}, weight: 0.1}
  - {name: all zeros, n: 300, data: {value: 0}, weight: 0.25}
  - {name: all the same, n: 300, data: {value: 3}, weight: 0.25}
  - {name: zeros and ties, n: 300, data: {random: [-2, 2], step: 1}, weight: 0.25}
  - name: tiny beside large
    n: 300
    data: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    weight: 0.25
  - {name: all negative, n: 300, data: {random: [-9, -1]}, weight: 0.25}

rules:
  - measure: max.threads
    counts: threads in the largest launch
    at_least: n - 1
    message: Keep the work parallel, with a launch that has a thread for every difference.
  - measure: launches
    at_most: 8
    message: Keep the work parallel. The blocks belong in one launch, not one after another.
  - computed_by: kernels
    when: n <= 20000
    message: Compute the differences on the GPU, with a kernel.
  # Two, so that the last thread may also look after the element that stays.
  - elements_per_thread: 2
    message: Keep the work parallel. Every thread computes its own difference.

traps:
  - finding: race
    says: [race on scratch, another block]
    when: launches == 1
    advice: >-
      That moves the race from data to scratch: one block still reads what another writes in the
      same launch. Finish filling scratch first, in a launch or a copy of its own.

hints:
  - >-
    Look at the last thread of block 0. Which element does it read, and which thread writes that
    one?
  - >-
    `__syncthreads()` holds one block only, and nothing inside a kernel orders two ordinary blocks.
    Can you arrange that the kernel never writes the array that it reads?
  - >-
    Copy `data` to `scratch` first, with `cudaMemcpy` and `cudaMemcpyDeviceToDevice`. Then let the
    kernel read `scratch` and write `data`. It needs no barrier any more.

quiz:
  - text: >-
      Thread i reads elements i and i + 1, waits at a barrier, and writes element i. There are {n}
      elements, in blocks of {size}. The last element is never written.
    given: {size: {one_of: [32, 64, 128, 256]}, n: {random: [2 * size + 2, 9 * size]}}
    steps:
      - name: first
        ask: Which is the first element that two blocks race for?
        answer: size
        working: "The last thread of block 0 reads element {first}, and block 1 writes it."
      - name: count
        ask: How many such elements are there?
        answer: div(n - 2, size)
        working: >-
          One at each multiple of {size}, up to the last element written, {n - 2}. That makes
          {count}.
    examples:
      - {n: 1000, size: 256, first: 256, count: 3}
