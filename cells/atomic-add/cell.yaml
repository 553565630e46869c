# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: One at a time
summary: Let thousands of threads add to one counter, and lose nothing.
points: 10

kernel: count_passes
grid: ceil_div(n, block_size)
block: block_size
params:
  - {name: scores, type: int, size: n, role: in, random: [0, 100]}
  - {name: pass_mark, type: int, random: [30, 70]}
  - {name: count, type: int, size: 1, role: inout, random: [1, 50]}
  - {name: n, type: int}

ranges:
  n: [0, 70000]
  block_size: [1, 1024]
  scores: [-2147483648, 2147483647]
  pass_mark: [-2147483648, 2147483647]
  count: [0, 2000000000]

variables: {block_size: 256}
cases:
  - {name: worked example, n: 4, block_size: 4, scores: [80, 30, 50, 10], pass_mark: 50, count: [7]}
  - {name: empty, n: 0}
  - {name: one element, n: 1, scores: [50], pass_mark: 50}
  - {name: one in each block, n: 3, block_size: 1, pass_mark: 0}
  - {name: all pass, n: 1000, pass_mark: 0}
  - {name: one over, n: 1025}
  - {name: any size, n: {random: [1100, 5000]}, block_size: {one_of: [64, 96, 128]}}
  - {name: none pass, n: 300, pass_mark: 101, count: [0]}
  - {name: any scores, n: 2100, block_size: 1024, scores: {random: [-2147483648, 2147483647]}, pass_mark: -5}
  - {name: lowest pass mark, n: 100, block_size: 33, scores: {random: [-9, 9]}, pass_mark: -2147483648}
  - name: highest pass mark
    n: 200
    scores: {random: [2147483640, 2147483647]}
    pass_mark: 2147483647
    count: [2000000000]
  - {name: many blocks, n: 70000, block_size: 64, pass_mark: 1}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    n: {sweep: [2, 31, 32, 33, 34, 63, 64, 65, 66, 255, 256, 257, 258, 511, 512, 513, 514]}
    weight: 0.1
  - name: any block
    block_size: {sweep: [2, 31, 32, 33, 34, 63, 64, 65, 66]}
    n: 3 * block_size + 2
    weight: 0.1
  - {name: scores around zero, pass_mark: {sweep: [-1, 0, 1]}, n: 300, scores: {random: [-2, 2]}, weight: 0.1}
  - {name: all zeros, pass_mark: {sweep: [0, 1]}, n: 300, scores: {value: 0}, count: [0], weight: 0.1}
  - {name: all on the mark, n: 300, scores: {value: 50}, pass_mark: 50, weight: 0.25}
  - {name: all negative, n: 300, scores: {random: [-9, -1]}, pass_mark: -4, weight: 0.25}
  - {name: only the last passes, n: 300, scores: {value: 0, plant: [{at: n - 1, value: 100}]}, weight: 0.25}

rules:
  - measure: scores.thread_reads
    at_most: 4
    message: There is a thread for every score, so no loop is needed. Let each thread test its own.

traps:
  - as_if: {pass_mark: pass_mark + 1}
    advice: That leaves out exactly the scores that equal pass_mark. They pass too.
  - as_if: {forgets_count: 1}
    advice: That is the number of passes alone. Add it to what count already holds.

hints:
  - >-
    `*count += 1` is a load, an add and a store. What happens when two threads both load before
    either stores?
  - >-
    `atomicAdd` does all three as one step. It takes the address of the counter. Do not set the
    counter to 0 in the kernel: other blocks may already have added to it.
  - Find `i`. If `i < n` and `scores[i] >= pass_mark`, call `atomicAdd(count, 1)`.

quiz:
  - text: >-
      A counter holds {start}. Then {threads} threads each add 1 to it, at about the same time.
    given: {start: {random: [1, 50]}, threads: {random: [2, 500]}}
    steps:
      - name: atomic
        ask: With atomicAdd, what does it hold in the end?
        answer: start + threads
        working: "No addition is lost: {start} + {threads} = {atomic}."
      - name: worst
        ask: With a plain +=, what does it hold if all threads load before any stores?
        answer: start + 1
        working: "All load {start}, so all store {worst}."
    examples:
      - {start: 7, threads: 2, atomic: 9, worst: 8}

bench: {case: {n: 2^24, pass_mark: 50}, bytes: 4 * n, ceiling: copy}
