# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: A grid in two dimensions
summary: Mirror an image, with one thread for each pixel.
points: 10

kernel: mirror
grid: [ceil_div(width, block_width), ceil_div(height, block_height)]
block: [block_width, block_height]
params:
  - {name: in, type: float, size: [width, height], pitch: pitch, role: in}
  - {name: out, type: float, size: [width, height], pitch: pitch, role: out}
  - {name: width, type: int}
  - {name: height, type: int}
  - {name: pitch, type: int}

ranges:
  width: [0, 66000]
  height: [0, 66000]
  pitch: [width, 66001]
  block_width: {from: 16, to: 32, step: 16}
  block_height: {from: 8, to: 16, step: 8}
  in: [-1e6, 1e6]

variables: {block_width: 16, block_height: 16, pitch: width}
cases:
  - {name: worked example, width: 512, height: 512}
  - {name: one pixel, width: 1, height: 1}
  - {name: empty, width: 0, height: 0}
  - {name: no columns, width: 0, height: 3, pitch: 4}
  - {name: wide, width: 53, height: 6}
  - {name: tall, width: 6, height: 53}
  - {name: padded rows, width: 21, height: 19, pitch: 27}
  - {name: blocks of 32 by 8, width: 70, height: 27, pitch: 128, block_width: 32, block_height: 8}
  - name: any size
    width: {random: [2, 200]}
    height: {random: [2, 200]}
    padding: {random: [1, 40]}
    pitch: width + padding
    block_width: {one_of: [16, 32]}
    block_height: 256 / block_width
  - {name: no rows, width: 5, height: 0}
  - {name: large values, width: 47, height: 48, in: {random: [-1e6, 1e6]}}
  - {name: very wide, width: 66000, height: 2, pitch: 66001, block_width: 32, block_height: 8}
  - {name: very tall, width: 2, height: 66000}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    width: {sweep: [2, 3, 15, 16, 17, 18, 31, 32, 33, 34, 63, 64, 65, 66]}
    height: 35
    pitch: width + 3
    weight: 0.1
  - name: near an edge
    height: {sweep: [2, 3, 7, 8, 9, 10, 15, 16, 17, 18, 31, 32, 33, 34]}
    width: 67
    block_width: 32
    block_height: 8
    weight: 0.1
  - {name: whole blocks that share a factor, width: {sweep: [32, 64]}, height: 96 - width, weight: 0.1}
  - {name: all zeros, width: 36, height: 18, pitch: 40, in: {value: 0}, weight: 0.25}
  - {name: all the same, width: 36, height: 18, pitch: 40, in: {value: 3}, weight: 0.25}
  - {name: zeros and ties, width: 36, height: 18, pitch: 40, in: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all negative, width: 36, height: 18, pitch: 40, in: {random: [-9, -1]}, weight: 0.25}
  - name: tiny beside large
    width: 36
    height: 18
    pitch: 40
    in: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    weight: 0.25

rules:
  - writers_per_element: 1
    message: Give each pixel of the output to exactly one thread.
  - elements_per_thread: 2
    message: >-
      There is a thread for every pixel, so no loop is needed. Let each thread write one pixel, or
      swap one pair.

traps:
  - as_if: {mirrors_padding: 1}
    advice: >-
      The padding is mirrored along with the pixels. The pitch only says where a row starts: its
      last pixel is in column width - 1.

hints:
  - >-
    Find the column from the `.x` variables and the row from the `.y` variables. In how many
    directions can a thread be outside the image?
  - >-
    A row starts at `row * pitch`, but it has only `width` pixels. Column 0 takes its value from
    the last pixel of the row. Which column is that?
  - >-
    Return if `column >= width || row >= height`. Otherwise copy
    `in[row * pitch + (width - 1 - column)]` to `out[row * pitch + column]`.

quiz:
  - text: >-
      An image of {width}×{width} pixels, with no padding, is covered by blocks of {side}×{side}.
      Look at thread ({tx}, {ty}) of block ({bx}, {by}).
    given:
      width: {one_of: [128, 256, 512, 1024]}
      side: {one_of: [8, 16, 32]}
      bx: {random: [1, 3]}
      by: {random: [1, 3]}
      tx: {random: [0, side - 1]}
      ty: {random: [0, side - 1]}
    steps:
      - name: column
        ask: Which column does it work on?
        answer: bx * side + tx
        working: "x runs along a row: {bx} × {side} + {tx} = {column}."
      - name: row
        ask: Which row?
        answer: by * side + ty
        working: "y counts the rows: {by} × {side} + {ty} = {row}."
      - name: flat
        ask: What is the flat index of its pixel?
        answer: row * width + column
        working: "Skip {row} whole rows, then go along: {row} × {width} + {column} = {flat}."
    examples:
      - {width: 512, side: 16, bx: 2, by: 3, tx: 5, ty: 7, column: 37, row: 55, flat: 28197}
