# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: A filter with a halo
summary: Apply 5 x 5 weights from constant memory to a tile in shared memory.
points: 10

kernel: convolve
grid: [ceil_div(width, 16), ceil_div(height, 16)]
block: [16, 16]
params:
  - {name: in, type: float, size: [width, height], role: in}
  - {name: out, type: float, size: [width, height], role: out}
  - {name: width, type: int}
  - {name: height, type: int}
symbols:
  - {name: weights, type: float, size: [5, 5], role: in}

ranges:
  width: [0, 16401]
  height: [0, 16401]
  in: [-1e6, 1e6]
  weights: [-100, 100]

cases:
  - {name: one tile, width: 16, height: 16}
  - {name: one pixel, width: 1, height: 1}
  - {name: empty, width: 0, height: 3}
  - {name: smaller than the filter, width: 4, height: 3}
  - {name: whole tiles, width: 48, height: 32}
  - {name: one over, width: 17, height: 33}
  - {name: any size, width: {random: [34, 70]}, height: {random: [34, 70]}}
  - {name: no rows, width: 3, height: 0}
  - name: nearly whole tiles
    width: 47
    height: 31
    in: {random: [-1e6, 1e6]}
    weights: {random: [-100, 100], plant: [{at: 0, value: -100}, {at: 24, value: 100}]}
  - {name: widest, width: 16401, height: 4}
  - {name: tallest, width: 1, height: 16401}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, width: {sweep: [2, 5, 15, 16, 17, 18, 31, 32, 33, 34]}, height: 35, weight: 0.1}
  - {name: near an edge, height: {sweep: [2, 5, 15, 16, 17, 18, 31, 32, 33, 34]}, width: 35, weight: 0.1}
  - {name: whole tiles that share a factor, width: {sweep: [32, 64]}, height: 96 - width, weight: 0.1}
  - {name: all zeros, width: 20, height: 18, in: {value: 0}, weights: {value: 0}, weight: 0.25}
  - {name: all the same, width: 20, height: 18, in: {value: 3}, weights: {value: 3}, weight: 0.25}
  - name: zeros and ties
    width: 20
    height: 18
    in: {random: [-2, 2], step: 1}
    weights: {random: [-2, 2], step: 1}
    weight: 0.25
  - name: all negative
    width: 20
    height: 18
    in: {random: [-9, -1]}
    weights: {random: [-9, -1]}
    weight: 0.25
  - name: tiny values
    width: 20
    height: 18
    in: {random: [-1e-15, 1e-15]}
    weights: {random: [-1e-15, 1e-15]}
    weight: 0.25
  - {name: in is zero, width: 20, height: 18, in: {value: 0}, weight: 0.25}
  - {name: weights is zero, width: 20, height: 18, weights: {value: 0}, weight: 0.25}
  - name: tiny beside large
    width: 20
    height: 18
    in: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 97}]}
    weight: 0.25
  - name: tiny weights
    width: 20
    height: 18
    weights: {random: [-1e-15, 1e-15]}
    in: {random: [-1e6, 1e6]}
    weight: 0.25

rules:
  - measure: global_reads
    at_most: 8 * threads
    message: >-
      Load the block's tile and its halo into shared memory once, and read the neighbours there.
  - measure: constant_load_elements
    at_least: width * height
    message: Read the weights straight from constant memory. They need no copy.
  - writers_per_element: 1
    message: Give each pixel to exactly one thread.

traps:
  - as_if: {weights_transposed: 1}
    advice: >-
      That is what the weights give with rows and columns swapped. The first index of weights is the
      row.
  - as_if: {weights_flipped: 1}
    advice: >-
      That is what the weights give when flipped. Here weights[0][0] belongs to the top left of the
      window.
  - as_if: {edges_repeated: 1}
    advice: >-
      That is what comes of repeating the pixels at the edge. Pixels outside the image count as 0.

show:
  - when: min(width, height) >= 32
    text: "{global_load_elements / (width * height):.1f} global loads for each pixel"

hints:
  - >-
    The tile with its halo has 20 × 20 places, and the block has 16 × 16 threads. How can they fill
    every place? What belongs in a place outside the image?
  - >-
    Let each thread fill the rows `threadIdx.y`, `threadIdx.y + 16` and so on, and the columns
    likewise. A thread with no pixel of its own must still help, so guard the output only after the
    barrier.
  - >-
    `tile[row][column]` holds the pixel in row `blockIdx.y * 16 - 2 + row` and column `blockIdx.x *
    16 - 2 + column`, or 0. Then add up `weights[row][column] * tile[threadIdx.y + row][threadIdx.x
    + column]`.

quiz:
  - text: >-
      A block computes {side} × {side} pixels in the middle of an image. The filter has radius
      {radius}.
    given:
      side: {one_of: [8, 16, 32]}
      radius: {random: [1, 4]}
    steps:
      - name: direct
        ask: How many pixels does it load if each thread reads its own window?
        answer: (side * (2 * radius + 1))^2
        working: "{side * side} threads × {(2 * radius + 1)^2} pixels = {direct}."
      - name: tiled
        ask: How many does it load for a tile with a halo?
        answer: (side + 2 * radius)^2
        working: >-
          Each side has {side} + 2 × {radius} = {side + 2 * radius} places, so there are {tiled}.
    examples:
      - {side: 16, radius: 2, direct: 6400, tiled: 400}

bench:
  case: {width: 4096, height: 4096}
  bytes: 8 * width * height
  flops: 50 * width * height
  ceiling: copy
