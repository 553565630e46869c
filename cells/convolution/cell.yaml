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

cases:
  - {name: one tile, width: 16, height: 16}
  - {name: one pixel, width: 1, height: 1}
  - {name: empty, width: 0, height: 3}
  - {name: smaller than the filter, width: 4, height: 3}
  - {name: whole tiles, width: 48, height: 32}
  - {name: one over, width: 17, height: 33}
  - {name: any size, width: {random: [34, 70]}, height: {random: [34, 70]}}

rules:
  - when: min(width, height) >= 32
    require: global_load_elements <= 8 * width * height
    message: >-
      Load the block's tile and its halo into shared memory once, and read the neighbours there.
  - when: min(width, height) >= 32
    require: constant_load_elements >= width * height
    message: Read the weights straight from constant memory. They need no copy.
  - writers_per_element: 1
    message: Give each pixel to exactly one thread.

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
