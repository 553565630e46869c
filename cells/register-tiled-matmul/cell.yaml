# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Matmul in registers
summary: Give each thread a patch of the product, so that every value it loads is used many times.
points: 10

kernel: register_tiled_matmul
grid: [ceil_div(n, 128), ceil_div(m, 128)]
block: [16, 16]
params:
  - {name: a, type: float, size: [k, m], role: in}
  - {name: b, type: float, size: [n, k], role: in}
  - {name: c, type: float, size: [n, m], role: out}
  - {name: m, type: int}
  - {name: k, type: int}
  - {name: n, type: int}

ranges:
  m: [1, 400]
  k: [0, 2100]
  n: [1, 400]
  a: [-1e6, 1e6]
  b: [-1e6, 1e6]

variables: {whole: "mod(m, 128) == 0 && mod(n, 128) == 0 && mod(k, 64) == 0"}
cases:
  - {name: one tile, m: 128, k: 64, n: 128}
  - {name: two tiles, m: 128, k: 128, n: 256}
  - {name: one element, m: 1, k: 1, n: 1}
  - {name: nothing to sum, m: 3, k: 0, n: 5}
  - {name: ragged m, m: 130, k: 32, n: 128}
  - {name: ragged k, m: 128, k: 37, n: 128}
  - {name: ragged n, m: 128, k: 32, n: 131}
  - {name: any size, m: {random: [2, 270]}, k: {random: [2, 70]}, n: {random: [2, 270]}}
  - {name: nearly a whole tile, m: 127, k: 63, n: 126, a: &large {random: [-1e6, 1e6]}, b: *large}
  - {name: most rows and columns, m: 400, k: 3, n: 400}
  - {name: longest sums, m: 2, k: 2100, n: 3, a: {random: [-9, 9], step: 1}, b: {random: [-9, 9], step: 1}}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: part of a tile, m: {sweep: [32, 33, 34, 63, 64, 65]}, k: 3, n: 12, weight: 0.1}
  - {name: part of a tile, n: {sweep: [32, 33, 34, 63, 64, 65]}, m: 12, k: 3, weight: 0.1}
  - {name: near an edge, m: {sweep: [127, 129, 130]}, k: 2, n: 259, weight: 0.1}
  - {name: near an edge, n: {sweep: [127, 129, 130]}, m: 259, k: 2, weight: 0.1}
  - {name: near an edge, k: {sweep: [8, 9, 17, 31, 33, 34, 65]}, m: 10, n: 12, weight: 0.1}
  - {name: whole tiles that share a factor, m: 256, k: 2, n: 400, weight: 0.1}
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
    b: {random: [-1e6, 1e6]}
    weight: 0.25
  - name: large times tiny
    m: 9
    k: 20
    n: 18
    a: {random: [-1e6, 1e6]}
    b: {random: [-1e-15, 1e-15]}
    weight: 0.25
  - name: tiny beside large
    m: 9
    k: 20
    n: 18
    a: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 41}]}
    b: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 43}]}
    weight: 0.25

rules:
  - when: k > 0
    measure: global_reads
    at_most: 2.5 * threads * round_up(k, 64)
    message: Load the block's tiles of a and b into shared memory once, and share them.
  - when: k > 0
    measure: shared_reads
    at_most: 40 * threads * round_up(k, 64)
    message: >-
      Each value from shared memory should serve a whole row or column of the thread's patch. Make k
      the outer loop, and the patch the inner loops.
  - when: k > 0
    measure: local_load_elements
    at_most: 8 * threads * round_up(k, 64)
    message: >-
      The patch has gone to local memory, which is slow. An array stays in registers only if every
      loop over it has a constant length and is unrolled.
  - writers_per_element: 1
    message: Give each element of c to exactly one thread.

traps:
  - as_if: {whole_steps_of: 32}
    when: k > 32
    advice: >-
      The sums lack their last {mod(k, 32)} of {k} terms. The last round is a short one, and must be
      made too.

show:
  - when: whole && k > 0
    text: >-
      {shared_load_elements / (m * k * n):.2f} loads from shared memory for each multiply-add; the
      tiled matmul makes 2

hints:
  - >-
    The rounds are those of the tiled matmul: load two tiles, wait, multiply, wait. What changes when a
    thread has 64 sums instead of one?
  - >-
    Keep `float sums[8][8] = {}`. For each step along k, read 8 values from a column of a's tile and 8
    from a row of b's. Each of the 64 pairs belongs to one sum.
  - >-
    In each round, for d below kDepth, and inside that for i and j below 8, add
    `a_tile[8 * threadIdx.y + i][d] * b_tile[d][8 * threadIdx.x + j]` to `sums[i][j]`. At the end,
    store the sums whose row is below m and whose column is below n.

quiz:
  - text: A thread of a matmul keeps a patch of {rows} × {columns} sums in registers.
    given:
      rows: {one_of: [2, 4, 8]}
      columns: {one_of: [1, 2, 4, 8, 16]}
    steps:
      - name: loads
        ask: How many values does it load from shared memory for one step along k?
        answer: rows + columns
        working: "One of a for each row, and one of b for each column: {rows} + {columns} = {loads}."
      - name: products
        ask: How many multiply-adds does it make with them?
        answer: rows * columns
        working: "One for each sum: {rows} × {columns} = {products}."
      - name: saved
        ask: How many loads would those cost with one sum for each thread?
        answer: 2 * products
        working: "Two for each multiply-add: 2 × {products} = {saved}."
    examples:
      - {rows: 8, columns: 8, loads: 16, products: 64, saved: 128}
      - {rows: 4, columns: 4, loads: 8, products: 16}

bench: {case: {m: 4096, k: 4096, n: 4096}, flops: 2 * m * k * n, ceiling: {matmul: [m, k, n]}}
