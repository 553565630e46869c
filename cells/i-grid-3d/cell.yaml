# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: A grid in three dimensions
summary: Add a bias along each axis of a volume, with one thread for each element.
points: 10

kernel: add_biases
grid: [ceil_div(width, block_width), ceil_div(height, block_height), ceil_div(depth, block_depth)]
block: [block_width, block_height, block_depth]
params:
  - {name: in, type: float, size: [width, height, depth], role: in}
  - {name: bias_x, type: float, size: width, role: in}
  - {name: bias_y, type: float, size: height, role: in}
  - {name: bias_z, type: float, size: depth, role: in}
  - {name: out, type: float, size: [width, height, depth], role: out}
  - {name: width, type: int}
  - {name: height, type: int}
  - {name: depth, type: int}

ranges:
  width: [0, 33000]
  height: [0, 33000]
  depth: [0, 33000]
  block_width: [1, 16]
  block_height: [1, 16]
  block_depth: [1, 16]
  in: [-1e6, 1e6]
  bias_x: [-1e6, 1e6]
  bias_y: [-1e6, 1e6]
  bias_z: [-1e6, 1e6]

variables: {block_width: 8, block_height: 8, block_depth: 8}
cases:
  - {name: worked example, width: 64, height: 64, depth: 64}
  - {name: one element, width: 1, height: 1, depth: 1}
  - {name: empty, width: 0, height: 0, depth: 0}
  - {name: no slices, width: 5, height: 3, depth: 0}
  - {name: ragged, width: 19, height: 10, depth: 5}
  - {name: deep, width: 5, height: 11, depth: 21}
  - name: wide blocks
    width: 35
    height: 13
    depth: 7
    block_width: 16
    block_height: 4
    block_depth: 2
  - name: deep blocks
    width: 9
    height: 23
    depth: 18
    block_width: 4
    block_height: 2
    block_depth: 8
  - name: any size
    width: {random: [2, 40]}
    height: {random: [2, 40]}
    depth: {random: [2, 40]}
    block_width: {one_of: [4, 8, 16]}
    block_height: {one_of: [3, 8]}
    block_depth: {one_of: [2, 4]}
  - name: very wide
    width: 33000
    height: 1
    depth: 2
    block_width: 16
    block_height: 1
    block_depth: 2
    bias_x: &large {random: [-1e6, 1e6]}
  - name: very tall
    width: 2
    height: 33000
    depth: 1
    block_width: 2
    block_height: 16
    block_depth: 1
    bias_y: *large
  - name: very deep
    width: 1
    height: 2
    depth: 33000
    block_width: 1
    block_height: 2
    block_depth: 16
    in: *large
    bias_z: *large
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    width: {sweep: [2, 7, 8, 9, 10, 15, 16, 17, 18, 31, 32, 33, 34]}
    height: 17
    depth: 5
    block_depth: 2
    weight: 0.1
  - name: near an edge
    height: {sweep: [2, 7, 8, 9, 10, 15, 16, 17, 18, 31, 32, 33, 34]}
    width: 17
    depth: 5
    block_depth: 2
    weight: 0.1
  - name: near an edge
    depth: {sweep: [2, 7, 8, 9, 10, 15, 16, 17, 18, 31, 32, 33, 34]}
    width: 9
    height: 5
    block_width: 4
    block_height: 2
    weight: 0.1
  - {name: whole blocks that share a factor, width: 16, height: 32, depth: 8, block_depth: 4, weight: 0.1}
  - name: all zeros
    width: 10
    height: 9
    depth: 9
    in: {value: 0}
    bias_x: {value: 0}
    bias_y: {value: 0}
    bias_z: {value: 0}
    weight: 0.25
  - name: all the same
    width: 10
    height: 9
    depth: 9
    in: {value: 3}
    bias_x: {value: 3}
    bias_y: {value: 3}
    bias_z: {value: 3}
    weight: 0.25
  - name: zeros and ties
    width: 10
    height: 9
    depth: 9
    in: {random: [-2, 2], step: 1}
    bias_x: {random: [-2, 2], step: 1}
    bias_y: {random: [-2, 2], step: 1}
    bias_z: {random: [-2, 2], step: 1}
    weight: 0.25
  - name: all negative
    width: 10
    height: 9
    depth: 9
    in: {random: [-9, -1]}
    bias_x: {random: [-9, -1]}
    bias_y: {random: [-9, -1]}
    bias_z: {random: [-9, -1]}
    weight: 0.25
  - name: tiny beside large
    width: 10
    height: 9
    depth: 9
    in: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    bias_x: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 11}]}
    bias_y: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 15}]}
    bias_z: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 19}]}
    weight: 0.25
  - {name: in is zero, width: 10, height: 9, depth: 9, in: {value: 0}, weight: 0.25}
  - name: no biases
    width: 10
    height: 9
    depth: 9
    bias_x: {value: 0}
    bias_y: {value: 0}
    bias_z: {value: 0}
    weight: 0.25

rules:
  - writers_per_element: 1
    message: Give each element to exactly one thread.
  - elements_per_thread: 1
    message: There is a thread for every element, so no loop is needed. Let each thread do its own.

traps:
  - as_if: {z_fastest: 1}
    advice: >-
      That flat index lets z change fastest. In memory x changes fastest, then y, then z: skip z
      slices, then y rows, then x elements.

hints:
  - >-
    Find x, y and z, each from its own built-in variables. How many elements lie in one row? How
    many in one whole slice?
  - >-
    Guard all three coordinates. One step in y skips `width` elements, and one step in z skips
    `width * height`. The depth is not part of the index.
  - >-
    The flat index is `(z * height + y) * width + x`. Use it for `in` and `out`. Each bias array
    takes just its own coordinate.

quiz:
  - text: >-
      A volume of {size}×{size}×{size} is covered by blocks of {side}×{side}×{side}. Look at thread
      ({tx}, {ty}, {tz}) of block ({bx}, {by}, {bz}).
    given:
      size: {one_of: [32, 40, 64, 100]}
      side: {one_of: [4, 8]}
      bx: {random: [0, 3]}
      by: {random: [0, 3]}
      bz: {random: [1, 3]}
      tx: {random: [0, side - 1]}
      ty: {random: [0, side - 1]}
      tz: {random: [0, side - 1]}
    steps:
      - name: x
        ask: "What is its x?"
        answer: bx * side + tx
        working: "{bx} × {side} + {tx} = {x}."
      - name: y
        ask: "What is its y?"
        answer: by * side + ty
        working: "{by} × {side} + {ty} = {y}."
      - name: z
        ask: "What is its z?"
        answer: bz * side + tz
        working: "{bz} × {side} + {tz} = {z}."
      - name: flat
        ask: What is the flat index of its element?
        answer: (z * size + y) * size + x
        working: "Skip {z} slices and {y} rows: {z} × {size * size} + {y} × {size} + {x} = {flat}."
    examples:
      - size: 64
        side: 8
        bx: 1
        by: 2
        bz: 3
        tx: 4
        ty: 5
        tz: 6
        x: 12
        y: 21
        z: 30
        flat: 124236
