# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Blur an image
summary: Replace each pixel by the average of the square around it.
points: 10

kernel: blur
grid: [ceil_div(width, 32), ceil_div(height, 8)]
block: [32, 8]
# Enough for a loop over the whole square that tests each neighbour.
instructions: 5e6 + 40 * ceil_div(width, 32) * height * (2 * radius + 1)^2
params:
  - {name: in, type: unsigned char, size: [width, height], role: in, random: [0, 255]}
  - {name: out, type: unsigned char, size: [width, height], role: out}
  - {name: width, type: int}
  - {name: height, type: int}
  - {name: radius, type: int}

ranges:
  width: [0, 8201]
  height: [0, 8201]
  radius: [0, 40]
  in: [0, 255]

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
  - {name: no rows, width: 4, height: 0}
  # Its sums pass 16 bits, and a mean that is a hair too small rounds down to 254.
  - {name: all white, width: 35, height: 27, radius: 12, in: {value: 255}}
  - {name: wide windows, width: 130, height: 3, radius: 40}
  - {name: tall windows, width: 5, height: 50, radius: 40}
  - {name: any radius, width: 41, height: 23, radius: {random: [4, 11]}}
  - {name: very wide, width: 8201, height: 9}
  - {name: very tall, width: 3, height: 8201}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, width: {sweep: [2, 31, 32, 33, 34, 63, 64, 65, 66]}, height: 19, weight: 0.1}
  - name: near an edge
    height: {sweep: [2, 7, 8, 9, 10, 15, 16, 17, 18, 31, 32, 33, 34]}
    width: 67
    radius: 2
    weight: 0.1
  - name: radius near an edge
    radius: {sweep: [3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33]}
    width: 36
    height: 3
    weight: 0.1
  - name: radius near an edge of a column
    radius: {sweep: [7, 8, 9, 16, 17]}
    width: 2
    height: 26
    weight: 0.1
  - {name: all black, width: 35, height: 10, in: {value: 0}, weight: 0.25}
  - {name: nearly black, width: 35, height: 10, in: {random: [0, 1]}, weight: 0.25}
  - name: bright dots
    width: 35
    height: 10
    in: {value: 0, plant: [{at: 3, value: 255, every: 23}]}
    weight: 0.25
  # Each mean is a hair below 100, so anything added before rounding down shows.
  - name: one darker pixel
    width: 81
    height: 81
    radius: 40
    in: {value: 100, plant: [{at: 40 * width + 40, value: 99}]}
    weight: 0.25

rules:
  - when: width >= 32
    measure: global_write_sectors
    at_most: "(mod(width, 32) == 0 ? 1.25 : 2.5) * ceil_div(width, 32) * height"
    message: Let threadIdx.x run along a row, so that the stores are coalesced.
  - writers_per_element: 1
    message: Give each pixel to exactly one thread.
  - elements_per_thread: 1
    message: There is a thread for every pixel. Let each thread blur its own.

traps:
  - as_if: {whole_square: 1}
    advice: >-
      Every sum is divided by {(2 * radius + 1)^2}, the whole square. Near an edge fewer pixels are
      added, so divide by the number that you added.
  - as_if: {sum_bits: 8}
    advice: The sum wraps round at 256. An unsigned char holds one pixel, so add them up in an int.
  - as_if: {sum_bits: 16}
    advice: The sum wraps round at 65,536. Add the pixels up in an int.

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

bench: {case: {width: 4096, height: 4096, radius: 2}, bytes: 2 * width * height, ceiling: copy}
