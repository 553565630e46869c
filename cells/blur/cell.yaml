# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Blur an image
summary: Replace each pixel by the average of the square around it.
points: 10

kernel: blur
grid: [ceil_div(width, 32), ceil_div(height, 8)]
block: [32, 8]
params:
  - {name: in, type: unsigned char, size: [width, height], role: in, random: [0, 255]}
  - {name: out, type: unsigned char, size: [width, height], role: out}
  - {name: width, type: int}
  - {name: height, type: int}
  - {name: radius, type: int}

variables: {radius: 1}
cases:
  - {name: worked example, width: 3, height: 3, in: [10, 20, 30, 40, 52, 60, 70, 80, 90]}
  - {name: one pixel, width: 1, height: 1, in: [200]}
  - {name: empty, width: 0, height: 4}
  - {name: radius zero, width: 9, height: 5, radius: 0}
  - {name: window larger than the image, width: 4, height: 3, radius: 6}
  - {name: whole blocks, width: 64, height: 16, radius: 2}
  - {name: one over, width: 33, height: 9}
  - {name: any size, width: {random: [34, 80]}, height: {random: [10, 40]}, radius: {random: [1, 3]}}

rules:
  - when: width > 0 && mod(width, 32) == 0
    require: global_store_sectors <= 1.25 * width * height / 32
    message: Let threadIdx.x run along a row, so that the stores are coalesced.
  - writers_per_element: 1
    message: Give each pixel to exactly one thread.
  - elements_per_thread: 1
    message: There is a thread for every pixel. Let each thread blur its own.

hints:
  - The thread's own pixel needs a guard. What about its neighbours? How many has a corner pixel?
  - >-
    Check the row and the column of a neighbour separately, not its flat index. Add up in an `int`,
    and divide by the number of pixels that you added.
  - >-
    Loop over the rows from `max(y - radius, 0)` to `min(y + radius, height - 1)`, both included,
    and over the columns in the same way.

quiz:
  - text: A large image is blurred with radius {radius}. A pixel lies in row 0, column {column}.
    given:
      radius: {random: [1, 6]}
      column: {random: [0, 6]}
    steps:
      - name: whole
        ask: How many pixels has a whole window?
        answer: (2 * radius + 1)^2
        working: Each side has 2 × {radius} + 1 = {2 * radius + 1} pixels, so there are {whole}.
      - name: inside
        ask: How many pixels of this pixel's window lie in the image?
        answer: (radius + 1) * (min(column, radius) + 1 + radius)
        working: >-
          It keeps {radius + 1} rows and {min(column, radius) + 1 + radius} columns, so {inside}
          pixels.
    examples:
      - {radius: 1, column: 0, whole: 9, inside: 4}
