# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Keep only some
summary: Pack the positive elements of an array together, with no gaps.
points: 10

kernel: keep_positive
grid: ceil_div(n, 256)
block: 256
params:
  - {name: in, type: int, size: n, role: in}
  - {name: out, type: int, size: n, role: out, order: any}
  - {name: count, type: int, size: 1, role: inout, value: 0}
  - {name: n, type: int}

ranges:
  n: [0, 263001]
  in: [-2147483648, 2147483647]
  count: [0, 0]

cases:
  - {name: worked example, n: 8, in: [5, -2, 0, 7, 3, -8, -1, 4]}
  - {name: one element, n: 1, in: [9]}
  - {name: empty, n: 0}
  - {name: none kept, n: 300, in: {random: [-3, 0]}}
  - {name: all kept, n: 513, in: {random: [1, 1000]}}
  - {name: few kept, n: 1000, in: {random: [-100, 3]}}
  - {name: any size, n: {random: [1000, 4000]}}
  - {name: around zero, n: 700, in: {random: [-1, 2]}}
  - {name: any values, n: 2000, in: {random: [-2147483648, 2147483647], plant: [{at: 0, value: -2147483648}, {at: n - 1, value: 2147483647}]}}
  - {name: many blocks, n: 263001, in: {random: [-2000, 1000]}}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    n: {sweep: [2, 3, 31, 32, 33, 34, 63, 64, 65, 66, 127, 128, 129, 130, 255, 256, 257, 258, 511, 512, 514]}
    weight: 0.1
  - {name: all zeros, n: 600, in: {value: 0}, weight: 0.25}
  - {name: all the same, n: 600, in: {value: 1}, weight: 0.25}
  - name: mostly zeros
    n: 600
    in: {value: 0, plant: [{at: 5, value: 8000, every: 300}, {at: 40, value: -8000, every: 300}]}
    weight: 0.25
  - {name: all negative, n: 300, in: {random: [-9, -1]}, weight: 0.25}
  - name: one kept
    place: {sweep: [0, 31, 32, 255, 256, 299]}
    n: 300
    in: {value: -1, plant: [{at: place, value: 1}]}
    weight: 0.1

rules:
  - measure: global_atomics
    at_most: warps
    message: Count what the block keeps, and reserve room for all of it with one atomicAdd.
  - measure: in.thread_reads
    at_most: 8
    message: There is a thread for every element. Let each thread load only its own.
  - no_library: [cub, thrust]
    message: A library would do this well, but here the packing is yours to write.

traps:
  - as_if: {keeps_zeros: 1}
    advice: The zeros have been kept too. Keep only what is greater than 0.
  - finding: out-of-bounds
    says: write of out
    when: finding.index == n && out.writes == n
    advice: &one-too-far >-
      Elements were stored, but none in the first place. The scan counts a thread's own element, and
      places count from 0. Is a - 1 missing?
  - finding: wrong-output
    says: out[0] was never written
    when: out.writes > 0 && count.atomics > 0
    advice: *one-too-far

show:
  - when: n >= 512
    text: "{global_atomics} global atomics for {n} elements"

hints:
  - >-
    Give each thread a flag: 1 if it keeps its element, else 0. What does the scan of the flags tell
    a thread? What does it tell the last thread?
  - >-
    The last thread knows how many the block keeps. `atomicAdd` returns the old count, which is
    where the block's part of out starts. The other threads need that number too.
  - >-
    With `rank = block_scan(keep)`, the last thread sets a shared `start = atomicAdd(count, rank)`.
    After a barrier, each thread that keeps its element stores it in `out[start + rank - 1]`.

quiz:
  - text: >-
      The count is {start} when a block reserves room for {kept} elements. A thread keeps its
      element, and the inclusive scan of the flags gives it {rank}.
    given:
      start: {random: [0, 900]}
      kept: {random: [20, 200]}
      rank: {random: [1, 20]}
    steps:
      - name: place
        ask: At which index of out does it store?
        answer: start + rank - 1
        working: "The scan counts the thread itself: {start} + {rank} - 1 = {place}."
      - name: next
        ask: Where does the next block to reserve room start?
        answer: start + kept
        working: "{start} + {kept} = {next}."
    examples:
      - {start: 10, kept: 4, rank: 3, place: 12, next: 14}

# Half of the elements are kept.
bench: {case: {n: 2^24, in: {random: [-999, 1000]}}, bytes: 6 * n, ceiling: copy}
