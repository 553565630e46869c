# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: The ragged tail
summary: Launch enough blocks for any n, and keep the spare threads out of the arrays.
points: 10

host: launch_saxpy
params:
  - {name: alpha, type: float, random: [1.5, 4]}
  - {name: x, type: float, size: n, role: in}
  - {name: y, type: float, size: n, role: inout}
  - {name: n, type: int}
  - {name: threads_per_block, type: int}

ranges:
  n: [1, 300001]
  threads_per_block: [1, 1024]
  alpha: [-1000, 1000]
  x: [-1e6, 1e6]
  y: [-1e6, 1e6]

cases:
  - {name: ragged, n: 1000, threads_per_block: 256}
  - {name: small blocks, n: 100, threads_per_block: 32}
  - {name: one element, n: 1, threads_per_block: 256}
  - {name: one full block, n: 64, threads_per_block: 64}
  - {name: exact multiple, n: 1024, threads_per_block: 256}
  - {name: largest blocks, n: 2048, threads_per_block: 1024, alpha: -2.5}
  - {name: one over, n: 257, threads_per_block: 256}
  - {name: any size, n: {random: [2, 20000]}, threads_per_block: {random: [2, 1024]}}
  - {name: large values, n: 2001, threads_per_block: 100, alpha: 1000, x: {random: [-1e6, 1e6]}, y: {random: [-1e6, 1e6]}}
  - {name: blocks of one, n: 66000, threads_per_block: 1, alpha: -1000}
  - {name: large, n: 300001, threads_per_block: 256, alpha: 0.3}
  # Edge sizes and special values. They are many, so each weighs little.
  # Each starts a process, so one case tries both a size and a kind of value.
  - {name: alpha of zero, n: 65, threads_per_block: 32, alpha: 0, weight: 0.25}
  - {name: alpha of one, n: 34, threads_per_block: 32, alpha: 1, weight: 0.25}
  - name: zeros and ties
    n: 102
    threads_per_block: 33
    alpha: -1
    x: {random: [-2, 2], step: 1}
    y: {random: [-2, 2], step: 1}
    weight: 0.25
  - name: tiny alpha
    n: 63
    threads_per_block: 31
    alpha: 1e-15
    x: {random: [-1e6, 1e6]}
    y: {value: 0}
    weight: 0.25
  - {name: all zeros, n: 35, threads_per_block: 34, x: {value: 0}, y: {value: 0}, weight: 0.25}
  - name: all the same and negative
    n: 33
    threads_per_block: 32
    x: {value: -3}
    y: {value: -3}
    weight: 0.25
  - name: tiny beside large
    n: 127
    threads_per_block: 128
    x: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    y: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 11}]}
    weight: 0.25

rules:
  - measure: block_threads
    exactly: threads_per_block
    per: launch
    message: Launch blocks of threads_per_block threads.
  - measure: blocks
    exactly: ceil_div(n, threads_per_block)
    message: >-
      Launch the fewest blocks that cover n. For {n} elements in blocks of {threads_per_block}, that
      is {ceil_div(n, threads_per_block)}.
  # This rule runs a case again, so it leaves out the large ones and most of the small.
  - computed_by: kernels
    when: n <= 32 || (n >= 256 && n <= 20000)
    message: Compute y on the GPU, with a kernel.
  - writers_per_element: 1
    message: Give each element to exactly one thread of the kernel.
  - elements_per_thread: 1
    message: There is a thread for every element, so no loop is needed. Let each thread do its own.

traps:
  # A branch that splits a warp shows that there is a guard.
  - finding: out-of-bounds
    when: finding.index == n && divergent_branches > 0
    advice: >-
      The guard lets index {n} through. The last element is {n - 1}, so the test is i < n.

hints:
  - >-
    1000 / 256 is 3 in integer arithmetic. Are 3 blocks enough? And how many threads does the last
    block have to spare?
  - >-
    Round the number of blocks up, but add no block when n divides exactly. Then some threads have
    an index of n or more, and they must do nothing.
  - >-
    Launch (n + threads_per_block - 1) / threads_per_block blocks, and put the kernel's work inside
    if (i < n).

quiz:
  - text: "{n} elements are covered by blocks of {size} threads, one thread for each element."
    given:
      n: {random: [100, 3000]}
      size: {one_of: [32, 64, 128, 256]}
    steps:
      - name: blocks
        ask: What is the least number of blocks?
        answer: ceil_div(n, size)
        working: "{n} / {size} = {n / size:.2f}. Blocks come whole, so round up to {blocks}."
      - name: threads
        ask: How many threads start?
        answer: blocks * size
        working: "Every block is full: {blocks} × {size} = {threads}."
      - name: idle
        ask: How many of them have no element?
        answer: threads - n
        working: "{threads} - {n} = {idle}."
    examples:
      - {n: 1000, size: 256, blocks: 4, threads: 1024, idle: 24}
      - {n: 100, size: 32, blocks: 4, idle: 28}
