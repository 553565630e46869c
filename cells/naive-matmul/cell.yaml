# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Naive matrix multiplication
summary: Multiply two matrices, with one thread for each element of the result.
points: 10

kernel: naive_matmul
grid: [ceil_div(n, block_width), ceil_div(m, block_height)]
block: [block_width, block_height]
params:
  - {name: a, type: float, size: [k, m], role: in}
  - {name: b, type: float, size: [n, k], role: in}
  - {name: c, type: float, size: [n, m], role: out}
  - {name: m, type: int}
  - {name: k, type: int}
  - {name: n, type: int}

ranges:
  m: [0, 33000]
  k: [0, 20001]
  n: [0, 33000]
  block_width: {from: 16, to: 32, step: 16}
  block_height: {from: 8, to: 16, step: 8}
  a: [-1000, 1000]
  b: [-1000, 1000]

variables: {block_width: 16, block_height: 16}
cases:
  - {name: worked example, m: 2, k: 3, n: 2, a: [1, 2, 3, 4, 5, 6], b: [1, 0, 2, 1, 0, 3]}
  - {name: one element, m: 1, k: 1, n: 1}
  - {name: nothing to add, m: 5, k: 0, n: 19}
  - {name: square, m: 32, k: 32, n: 32}
  - {name: wide, m: 5, k: 23, n: 50}
  - {name: tall, m: 50, k: 9, n: 5}
  - {name: blocks of 32 by 8, m: 21, k: 40, n: 70, block_width: 32, block_height: 8}
  - {name: any size, m: {random: [2, 70]}, k: {random: [3, 70]}, n: {random: [2, 70]}}
  - {name: no rows, m: 0, k: 3, n: 4}
  - {name: no columns, m: 4, k: 3, n: 0}
  # With small whole numbers the error bound stays below 1, so one lost term shows.
  - {name: long sums, m: 4, k: 20001, n: 5, a: {random: [-1, 1], step: 1}, b: {random: [-1, 1], step: 1}}
  - {name: very wide, m: 3, k: 2, n: 33000, b: {random: [-1000, 1000]}}
  - {name: very tall, m: 33000, k: 2, n: 3, a: {random: [-1000, 1000]}}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, m: {sweep: [2, 15, 16, 17, 18, 31, 32, 33, 34]}, k: 5, n: 35, weight: 0.1}
  - {name: near an edge, n: {sweep: [2, 15, 16, 17, 18, 31, 32, 33, 34]}, m: 35, k: 5, weight: 0.1}
  - name: near an edge
    k: {sweep: [2, 3, 4, 7, 8, 9, 10, 15, 16, 17, 18, 31, 32, 33, 34]}
    m: 18
    n: 19
    weight: 0.1
  - {name: whole tiles that share a factor, m: {sweep: [32, 64]}, k: 16, n: 96 - m, weight: 0.1}
  - {name: all zeros, m: 9, k: 20, n: 18, a: {value: 0}, b: {value: 0}, weight: 0.25}
  - {name: all the same, m: 9, k: 20, n: 18, a: {value: 3}, b: {value: 3}, weight: 0.25}
  - name: zeros and ties
    m: 9
    k: 20
    n: 18
    a: {random: [-2, 2], step: 1}
    b: {random: [-2, 2], step: 1}
    weight: 0.25
  - {name: all negative, m: 9, k: 20, n: 18, a: {random: [-9, -1]}, b: {random: [-9, -1]}, weight: 0.25}
  - name: tiny values
    m: 9
    k: 20
    n: 18
    a: {random: [-1e-15, 1e-15]}
    b: {random: [-1e-15, 1e-15]}
    weight: 0.25
  - {name: a is zero, m: 9, k: 20, n: 18, a: {value: 0}, weight: 0.25}
  - {name: b is zero, m: 9, k: 20, n: 18, b: {value: 0}, weight: 0.25}
  - name: tiny times large
    m: 9
    k: 20
    n: 18
    a: {random: [-1e-15, 1e-15]}
    b: {random: [-1000, 1000]}
    weight: 0.25
  - name: large times tiny
    m: 9
    k: 20
    n: 18
    a: {random: [-1000, 1000]}
    b: {random: [-1e-15, 1e-15]}
    weight: 0.25
  - name: tiny beside large
    m: 9
    k: 20
    n: 18
    a: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1000, every: 41}]}
    b: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1000, every: 43}]}
    weight: 0.25

rules:
  - measure: c.writes
    at_most: 2 * m * n
    message: >-
      Keep the running sum in a plain variable, which is a register, and store it once at the end.
  - writers_per_element: 1
    message: Give each element of c to exactly one thread.
  - elements_per_thread: 1
    message: There is a thread for every element of c. Let each thread write only its own.

traps:
  - as_if: {b_transposed: 1}
    advice: >-
      b is read as if it were stored column by column. Its rows have n elements, so row j of your
      column is b[j * n + column].

show:
  - when: k >= 1
    text: >-
      {global_load_bytes / (2 * m * k * n):.2f} bytes loaded from global memory for each operation

hints:
  - >-
    Find the row and the column as for an image, and guard them against the sides of c. Which row
    of a and which column of b does the thread need? How long are they?
  - >-
    A row of a has k elements, and a row of b or c has n. Start a sum at 0, and loop j from 0 to
    k - 1. Store the sum after the loop.
  - >-
    In the loop, add `a[row * k + j] * b[j * n + column]`. Then set `c[row * n + column]`. The
    column comes from x, and the row from y.

quiz:
  - text: >-
      A naive kernel multiplies floats, with k = {k}. Suppose that every load goes to a memory that
      delivers {bandwidth} GB a second.
    given:
      k: {one_of: [50, 64, 100, 256, 1000]}
      bandwidth: {one_of: [400, 800, 1000, 2000, 3000]}
    steps:
      - name: bytes
        ask: How many bytes does one thread load?
        answer: 8 * k
        working: "{k} floats of a and {k} of b: 2 × {k} × 4 = {bytes}."
      - name: operations
        ask: How many multiplications and additions does it do, together?
        answer: 2 * k
        working: "One of each for every pair: 2 × {k} = {operations}."
      - name: limit
        ask: How many billion operations a second can that memory feed?
        answer: bandwidth * operations / bytes
        working: >-
          Each operation needs {bytes / operations} bytes: {bandwidth} / {bytes / operations} =
          {limit}.
    examples:
      - {k: 3, bandwidth: 1000, bytes: 24, operations: 6, limit: 250}

bench: {case: {m: 4096, k: 4096, n: 4096}, flops: 2 * m * k * n, ceiling: {matmul: [m, k, n]}}
