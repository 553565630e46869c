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

cases:
  - {name: empty, n: 0}
  - {name: one element, n: 1}
  - {name: one short, n: 255}
  - {name: one full block, n: 256}
  - {name: one over, n: 257, factor: -0.75}
  - {name: large, n: 100003}
  - {name: any size, n: {random: [2, 20000]}}

rules:
  - writers_per_element: 1
    message: Give each element to exactly one thread of a kernel.
  - elements_per_thread: 1
    message: Launch a thread for every element. Then no loop is needed.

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
