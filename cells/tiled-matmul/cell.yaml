# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Tiled matrix multiplication
summary: Multiply two matrices through tiles in shared memory, with 16 times fewer global loads.
points: 10

kernel: tiled_matmul
grid: [ceil_div(n, 16), ceil_div(m, 16)]
block: [16, 16]
shared_bytes: 4096
params:
  - {name: a, type: float, size: [k, m], role: in}
  - {name: b, type: float, size: [n, k], role: in}
  - {name: c, type: float, size: [n, m], role: out}
  - {name: m, type: int}
  - {name: k, type: int}
  - {name: n, type: int}

ranges:
  m: [1, 16401]
  k: [0, 5001]
  n: [1, 16401]
  a: [-1e6, 1e6]
  b: [-1e6, 1e6]

cases:
  - {name: one element, m: 1, k: 1, n: 1}
  - {name: nothing to add, m: 5, k: 0, n: 19}
  - {name: worked example, m: 64, k: 64, n: 64}
  - {name: unequal sides, m: 32, k: 80, n: 48}
  - {name: ragged m, m: 37, k: 32, n: 16}
  - {name: ragged k, m: 16, k: 41, n: 32}
  - {name: ragged n, m: 32, k: 48, n: 21}
  - {name: short k, m: 35, k: 7, n: 50}
  - {name: long k, m: 3, k: 1001, n: 5}
  - {name: any size, m: {random: [17, 80]}, k: {random: [65, 100]}, n: {random: [17, 80]}}
  - name: any whole tiles
    tiles_m: {random: [1, 5]}
    tiles_k: {random: [4, 7]}
    tiles_n: {random: [1, 5]}
    m: 16 * tiles_m
    k: 16 * tiles_k
    n: 16 * tiles_n
  - {name: nearly whole tiles, m: 31, k: 79, n: 30, a: {random: [-1e6, 1e6]}, b: {random: [-1e6, 1e6]}}
  - {name: longest sums, m: 2, k: 5001, n: 3, a: {random: [1, 9], step: 1}, b: {random: [1, 9], step: 1}}
  - {name: most rows, m: 16401, k: 1, n: 1}
  - {name: most columns, m: 4, k: 1, n: 16401}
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
  - measure: global_reads
    at_most: 512 * blocks * max(1.25 * ceil_div(k, 16), ceil_div(k, 16) + 1)
    message: >-
      Load both a and b through 16×16 tiles in shared memory, also at a ragged edge. That takes at
      most {512 * blocks * ceil_div(k, 16)} global loads here, and a kernel with no tiles takes
      {2 * m * k * n}.
  - writers_per_element: 1
    message: Give each element of c to exactly one thread.
  - elements_per_thread: 1
    message: There is a thread for every element of c. Let each thread write only its own.

traps:
  - as_if: {whole_steps_of: 16}
    advice: >-
      The sums lack their last {mod(k, 16)} of {k} terms. When k is no multiple of 16, the last tile
      is a partial one, and must be loaded too.

show:
  - when: m % 16 == 0 && k % 16 == 0 && n % 16 == 0
    text: >-
      {global_load_elements} elements loaded from global memory, against {2 * m * k * n} with no
      tiles

hints:
  - >-
    Walk along k in steps of 16. In each step, the block needs one 16×16 tile of a and one of b, and
    it has 16×16 threads. What should each thread load?
  - >-
    Each step is: load, wait, multiply, wait. Store 0 in the tile for a place outside the matrix. A
    thread outside c must still load and wait, so guard the loads and the last store, and do not
    return early.
  - >-
    In the step that begins at `start`, thread (tx, ty) loads `a[row * k + start + tx]` into
    `tile_a[ty][tx]`, and `b[(start + ty) * n + column]` into `tile_b[ty][tx]`. Between the two
    barriers it adds `tile_a[ty][j] * tile_b[j][tx]` to its sum, for j from 0 to 15.

quiz:
  - text: "a is {m}×{k} and b is {k}×{n}. Blocks and tiles are {tile}×{tile}."
    given:
      tile: {one_of: [8, 16, 32]}
      m: {one_of: [32, 64, 128]}
      k: {one_of: [64, 96, 128, 256]}
      n: {one_of: [32, 64, 128]}
    steps:
      - name: steps
        ask: How many steps along k does a block take?
        answer: k / tile
        working: "{k} / {tile} = {steps}."
      - name: each
        ask: How many elements does one thread load from global memory?
        answer: 2 * steps
        working: "One of a and one of b in each step: 2 × {steps} = {each}."
      - name: tiled
        answer: m * n * each
        working: "All {m * n} threads load {tiled}."
      - name: naive
        answer: 2 * m * k * n
        working: "With no tiles, each loads 2 × {k}, which makes {naive}."
      - name: saving
        ask: How many times fewer loads is that than with no tiles?
        answer: naive / tiled
        working: "{naive} / {tiled} = {saving}, the side of a tile."
    examples:
      - {m: 64, k: 64, n: 64, tile: 16, steps: 4, each: 8, tiled: 32768, naive: 524288, saving: 16}

bench: {case: {m: 4096, k: 4096, n: 4096}, flops: 2 * m * k * n, ceiling: {matmul: [m, k, n]}}
