# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: A coalesced transpose
summary: Turn rows into columns, but read and write along rows.
points: 10

kernel: transpose
grid: [ceil_div(width, 32), ceil_div(height, 32)]
block: [32, 8]
params:
  - {name: in, type: float, size: [width, height], role: in}
  - {name: out, type: float, size: [height, width], role: out}
  - {name: width, type: int}
  - {name: height, type: int}

ranges:
  width: [0, 33001]
  height: [0, 33001]
  in: [-1e6, 1e6]

cases:
  - {name: one tile, width: 32, height: 32}
  - {name: wide, width: 96, height: 64}
  - {name: ragged, width: 70, height: 45}
  - {name: one column, width: 1, height: 40}
  - {name: one element, width: 1, height: 1}
  - {name: empty, width: 0, height: 5}
  - {name: any whole tiles, width: {one_of: [32, 64]}, height: {one_of: [96, 128]}}
  - {name: any size, width: {random: [33, 150]}, height: {random: [33, 150]}}
  - {name: nearly whole tiles, width: 63, height: 61, in: {random: [-1e6, 1e6]}}
  - {name: no rows, width: 5, height: 0}
  - {name: widest, width: 33001, height: 2}
  - {name: tallest, width: 2, height: 33001}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    width: {sweep: [3, 7, 8, 9, 10, 31, 32, 33, 34, 63, 64, 65, 66]}
    height: 67
    weight: 0.1
  - name: near an edge
    height: {sweep: [3, 7, 8, 9, 10, 31, 32, 33, 34, 63, 64, 65, 66]}
    width: 67
    weight: 0.1
  - {name: whole tiles that share a factor, width: {sweep: [64, 128]}, height: 192 - width, weight: 0.1}
  - {name: all zeros, width: 36, height: 33, in: {value: 0}, weight: 0.25}
  - {name: all the same, width: 36, height: 33, in: {value: 3}, weight: 0.25}
  - {name: zeros and ties, width: 36, height: 33, in: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all negative, width: 36, height: 33, in: {random: [-9, -1]}, weight: 0.25}
  - name: tiny beside large
    width: 36
    height: 33
    in: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    weight: 0.25

rules:
  - measure: global_read_sectors
    at_most: "(mod(width, 32) == 0 && mod(height, 32) == 0 ? 160 : 256) * blocks"
    message: Coalesce the loads. Let threadIdx.x run along a row of in, and read each element once.
  - measure: global_write_sectors
    at_most: "(mod(width, 32) == 0 && mod(height, 32) == 0 ? 160 : 256) * blocks"
    message: >-
      Coalesce the stores. Turn the tile in shared memory, so that threadIdx.x runs along a row of
      out.
  - writers_per_element: 1
    message: Give each element of out to exactly one thread.

traps:
  - as_if: {tiles_not_turned: 1}
    when: mod(width, 32) == 0 && mod(height, 32) == 0
    advice: >-
      Each tile has moved to the right place, but has not been turned. Read the shared tile with its
      two indices swapped.

show:
  - when: width * height >= 1024
    text: "{global_load_sectors} sectors loaded, {global_store_sectors} stored"

hints:
  - >-
    The thread that loads an element need not be the one that stores it. Where can it leave the
    element for another thread?
  - >-
    Copy the tile to shared memory, wait, and read it back with the two indices swapped. The tile
    that starts at row `top` and column `left` of in starts at row `left` and column `top` of out.
    Each half needs its own guard.
  - >-
    With `lane = threadIdx.x`, first set `tile[row][lane] = in[(top + row) * width + left + lane]`.
    After the barrier, set `out[(left + column) * height + top + lane] = tile[lane][column]`. Both
    `row` and `column` start at `threadIdx.y` and go up by 8.

quiz:
  - text: A matrix of {side} × {side} floats is transposed. A sector holds 8 floats.
    given:
      side: {one_of: [32, 64, 96, 128, 160, 256]}
    steps:
      - name: direct
        ask: How many sectors do the stores touch if each warp writes down a column?
        answer: side * side
        working: "Every float is a sector of its own: {side} × {side} = {direct}."
      - name: tiled
        ask: How many if each warp writes along a row?
        answer: direct / 8
        working: "Eight floats share a sector: {direct} / 8 = {tiled}."
    examples:
      - {side: 64, direct: 4096, tiled: 512}

bench: {case: {width: 8192, height: 8192}, bytes: 8 * width * height, ceiling: copy}
