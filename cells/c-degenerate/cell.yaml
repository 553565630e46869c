# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Degenerate sizes
summary: Write a launch that is also right for one element, and for none.
points: 10

host: launch_scale
params:
  - {name: in, type: float, size: n, role: in}
  - {name: out, type: float, size: n, role: out}
  - {name: factor, type: float, random: [1.5, 4]}
  - {name: n, type: int}

ranges:
  n: [0, 1050001]
  factor: [-1000, 1000]
  in: [-1e6, 1e6]

cases:
  - {name: empty, n: 0}
  - {name: one element, n: 1}
  - {name: one short, n: 255}
  - {name: one full block, n: 256}
  - {name: one over, n: 257, factor: -0.75}
  - {name: large, n: 100003}
  - {name: any size, n: {random: [2, 20000]}}
  - {name: large values, n: 2048, factor: 1000, in: {random: [-1e6, 1e6]}}
  - {name: a factor that seems to need no work, n: 300, factor: {sweep: [0, 1]}}
  - {name: more than 1024 blocks of any size, n: 1050001, factor: -1000}
  # Edge sizes and special values. They are many, so each weighs little.
  # Each starts a process, so one case tries both a size and a kind of value.
  - {name: near an edge, n: {sweep: [32, 1024, 1025]}, weight: 0.1}
  - {name: zeros and ties, n: 130, factor: -1, in: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: tiny factor, n: 33, factor: 1e-15, weight: 0.25}
  - {name: all zeros, n: 31, in: {value: 0}, weight: 0.25}
  - {name: all the same and negative, n: 34, in: {value: -3}, weight: 0.25}
  - name: tiny beside large
    n: 129
    in: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    weight: 0.25

rules:
  # This rule runs a case again, so it leaves out the large ones and most of the small.
  - computed_by: kernels
    when: n <= 32 || (n >= 256 && n <= 20000)
    message: Compute out on the GPU, with a kernel.
  - writers_per_element: 1
    message: Give each element to exactly one thread of a kernel.
  - elements_per_thread: 1
    message: Launch a thread for every element. Then no loop is needed.

traps:
  - finding: invalid-launch
    says: [a block has, the limit is 1024]
    when: n > 1024
    advice: >-
      In <<<blocks, threads>>>, only the first number may grow with n. The second is the size of
      each block: keep it fixed, at 256 for example.

hints:
  - >-
    Work out your number of blocks by hand, for n = 1 and for n = 0. Is each of those launches
    legal?
  - >-
    A launch needs at least one block. When n is 0 there is nothing to compute, so the host does
    not have to launch at all.
  - >-
    Begin with `if (n == 0) return;`. Then launch `(n + 255) / 256` blocks of 256 threads.

quiz:
  - text: >-
      {n} elements are covered by the fewest blocks of {size} threads, with one thread for each.
    given:
      size: {one_of: [32, 64, 128, 256, 512]}
      n: {one_of: [0, 1, size - 1, size, size + 1]}
    steps:
      - name: blocks
        ask: How many blocks does the round-up formula give?
        answer: ceil_div(n, size)
        working: "({n} + {size - 1}) / {size}, rounded down, is {blocks}."
      - name: idle
        ask: How many threads are idle?
        answer: blocks * size - n
        working: "{blocks} × {size} - {n} = {idle}."
      - name: legal
        ask: Is a launch of that many blocks legal? Answer 1 for yes, or 0 for no.
        answer: blocks >= 1
        working: >-
          A launch needs at least 1 block, and this one has {blocks}. With none, skip the launch.
    examples:
      - {n: 1, size: 256, blocks: 1, idle: 255, legal: 1}
      - {n: 0, size: 256, blocks: 0, idle: 0, legal: 0}
      - {n: 256, size: 256, blocks: 1, idle: 0, legal: 1}
