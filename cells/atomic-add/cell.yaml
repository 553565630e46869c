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

variables: {block_size: 256}
cases:
  - {name: worked example, n: 4, block_size: 4, scores: [80, 30, 50, 10], pass_mark: 50, count: [7]}
  - {name: empty, n: 0}
  - {name: one element, n: 1, scores: [50], pass_mark: 50}
  - {name: one in each block, n: 3, block_size: 1, pass_mark: 0}
  - {name: all pass, n: 1000, pass_mark: 0}
  - {name: one over, n: 1025}
  - {name: any size, n: {random: [1100, 5000]}, block_size: {one_of: [64, 96, 128]}}

rules:
  # A lone thread needs a request for every score. A full warp needs one for 32 of them.
  - when: n >= 1000
    require: global_load_requests - count.loads <= n / 8
    message: There is a thread for every score, so no loop is needed. Let each thread test its own.
  - when: n >= 1000
    require: count.atomics >= 1
    message: Let the threads add to count with atomicAdd.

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
