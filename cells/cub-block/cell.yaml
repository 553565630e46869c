# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Let a library scan
summary: Call CUB's block scan from your own kernel, with several items in each thread.
points: 10

kernel: row_offsets
grid: rows
block: 256
params:
  - {name: in, type: int, size: [cols, rows], role: in, random: [0, 1000]}
  - {name: out, type: int, size: [cols, rows], role: out}
  - {name: totals, type: int, size: rows, role: out}
  - {name: cols, type: int}

ranges:
  rows: [1, 70]
  cols: [0, 20001]
  in: [0, 100000]

variables: {rows: 2}
cases:
  - {name: by hand, rows: 1, cols: 8, in: [3, 1, 4, 1, 5, 9, 2, 6]}
  - {name: empty rows, cols: 0}
  - {name: one column, cols: 1}
  - {name: part of a thread, cols: 7}
  - {name: around a round, cols: {sweep: [1023, 1024, 1025]}, weight: 0.5}
  - {name: worked example, rows: 1, cols: 2500, in: {value: 1}}
  - {name: mostly zeros, cols: 1100, in: {value: 0, plant: [{at: 5, value: 9, every: 301}]}}
  - {name: any size, rows: {random: [3, 5]}, cols: {random: [2049, 5000]}}
  - {name: many rows, rows: 70, cols: 50}
  # Its sums pass 2^24, where a float skips whole numbers.
  - {name: long rows, rows: 4, cols: 20001, in: {random: [90000, 100000]}}

rules:
  - uses: [BlockScan]
    message: Here the scan is the library's job. Use cub::BlockScan.
  # A loop may end with a round that holds no item.
  - measure: barriers
    at_most: rows * (5 * (floor(cols / 1024) + 1) + 2)
    message: Give cub::BlockScan an array of 4 items in each thread, so that one call scans 1024.
  - measure: in.thread_reads
    at_most: 8 * ceil_div(cols, 1024)
    message: Let each thread load only its own items. The scan tells it about the others.
  - measure: shared_reads
    at_most: 32 * 256 * rows * (floor(cols / 1024) + 1)
    message: Do not add up the other threads' sums yourself. Call the scan, which shares that work.
  - measure: global_atomics + shared_atomics
    counts: atomics
    at_most: 0
    message: The scan gives every thread the sum of its round, so no atomic is needed.
  - writers_per_element: 1
    of: [out]
    message: Give each element to one thread. The scan's type must name all 256 threads.

traps:
  - as_if: {inclusive: 1}
    advice: Each sum includes its own element. An offset counts only those before it, as ExclusiveSum does.
  - as_if: {no_carry: 1}
    advice: Every round starts again from 0. Add the sum of the earlier rounds to each item.
  - finding: race
    says: storage
    advice: >-
      One call of the scan still reads the storage when the next one writes it. Put a
      __syncthreads() between them.

show:
  - when: cols >= 1024
    text: "barriers for each 1024 elements: {barriers / rows / ceil_div(cols, 1024):.0f}"

hints:
  - >-
    Follow the three steps: name the type, give it shared storage, and call it. All threads make
    every call, also those whose items are past the end.
  - >-
    In each round, call `load_items`, then `ExclusiveSum(items, items, sum)`, and then
    `store_items`. What must be added to the items before they are stored?
  - >-
    Keep `carry` in a plain variable, since every thread gets `sum`. Add `carry` to each item, then
    add `sum` to `carry`. End the round with `__syncthreads()`. At the end, `carry` is the total.

quiz:
  - text: >-
      A block of 256 threads scans a row of {cols} ones, with {items} items in each thread. Follow
      element {i}.
    given:
      items: {one_of: [2, 4, 8]}
      cols: {random: [5000, 9000]}
      i: {random: [2100, 4999]}
    steps:
      - name: rounds
        ask: How many calls of the scan does the row need?
        answer: ceil_div(cols, 256 * items)
        working: "{cols} / {256 * items}, rounded up, is {rounds}."
      - name: thread
        ask: Which thread holds the element?
        answer: div(mod(i, 256 * items), items)
        working: "It is number {mod(i, 256 * items)} of its round, and a thread has {items} in a row: {thread}."
      - name: uncarried
        ask: "Predict: what is stored for it if the carry is forgotten?"
        answer: mod(i, 256 * items)
        working: "The scan sees only this round, which has {uncarried} ones before it."
      - name: why
        ask: Why does each round end with a barrier?
        choices:
          - The carry is in shared memory
          - The stores to out must finish first
          - The next call writes storage that a slow warp may still read
        answer: 3
        working: CUB orders its steps within one call, and promises nothing between two.
    examples:
      - {cols: 2500, items: 4, i: 1030, rounds: 3, thread: 1, uncarried: 6}
