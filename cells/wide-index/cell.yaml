# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Past two billion
summary: Find flat indices in a volume that is too large for an int.
points: 10

kernel: flat_indices
grid: ceil_div(n, 128)
block: 128
params:
  - {name: x, type: int, size: n, role: in, random: [0, width - 1]}
  - {name: y, type: int, size: n, role: in, random: [0, height - 1]}
  - {name: z, type: int, size: n, role: in, random: [0, depth - 1]}
  - {name: indices, type: long long, size: n, role: out}
  - {name: width, type: int}
  - {name: height, type: int}
  - {name: n, type: int}

ranges:
  n: [0, 132001]
  width: [1, 2^31 - 1]
  height: [1, 2^31 - 1]
  depth: [1, 2^31 - 1]
  x: [0, width - 1]
  y: [0, height - 1]
  z: [0, depth - 1]

variables: {n: 200, width: 2048, height: 2048, depth: 2048}
cases:
  - {name: worked example, n: 1, x: [5], y: [0], z: [512]}
  - {name: empty, n: 0}
  - {name: a small volume, width: 30, height: 20, depth: 10}
  - {name: too large for int, width: 2000, height: 1500, depth: 1400}
  - {name: too large for unsigned, width: 3000}
  - {name: one slice is too large, width: 100000, height: 90000, depth: 3}
  - {name: very many rows, width: 3, height: 90000, depth: 100000}
  - {name: too large for double, width: 2000003, height: 1999999, depth: 2000000}
  - {name: any size, n: {random: [129, 2000]}, width: {random: [2000, 9000]}, height: {random: [2000, 9000]}}
  - {name: a volume of one point, n: 3, width: 1, height: 1, depth: 1}
  - {name: largest slices, width: 2^31 - 1, height: 2^31 - 1, depth: 2}
  - {name: most rows, width: {sweep: [1, 2]}, height: 2^31 - 1, depth: 2^31 - 1, weight: 0.5}
  - {name: most slices, width: 60001, height: 59999, depth: 2^31 - 1}
  - {name: more than 1024 blocks, n: 132001}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, n: {sweep: [2, 31, 32, 33, 34, 127, 128, 129, 130, 255, 256, 257, 258]}, weight: 0.1}
  - {name: the origin, x: {value: 0}, y: {value: 0}, z: {value: 0}, weight: 0.25}
  - {name: the last point, x: {value: width - 1}, y: {value: height - 1}, z: {value: depth - 1}, weight: 0.25}
  - {name: zeros and ties, x: {random: [0, 1]}, y: {random: [0, 1]}, z: {random: [0, 1]}, weight: 0.25}
  # The row starts below the edge, and adding x carries it over.
  - name: a row across an edge
    edge: {sweep: [2^24, 2^31, 2^32, 2^53]}
    width: {sweep: [3001, 100003]}
    height: width
    depth: 2^31 - 1
    x: {random: [0, width - 1], plant: [{at: 0, value: "mod(edge, width)"}, {at: 1, value: "mod(edge, width) - 1"}, {at: 2, value: width - 1}]}
    y: {value: "mod(div(edge, width), height)"}
    z: {value: "div(edge, width * height)"}
    weight: 0.1
  # The same for the number of the row, and y.
  - name: a slice across an edge
    edge: {sweep: [2^31, 2^32]}
    width: {sweep: [1, 3]}
    height: 100003
    depth: 100000
    y: {random: [0, height - 1], plant: [{at: 0, value: "mod(edge, height)"}, {at: 1, value: height - 1}]}
    z: {value: "div(edge, height)"}
    weight: 0.1

rules:
  - writers_per_element: 1
    message: Give each point to exactly one thread.
  - elements_per_thread: 1
    message: There is a thread for every point, so no loop is needed.

traps:
  - as_if: {all_in_int: 1}
    advice: >-
      The whole index was worked out in an int, which overflows past 2^31 - 1. A cast around the
      finished product comes too late: widen one factor before the multiplication.
  - as_if: {all_in_unsigned: 1}
    advice: >-
      The whole index was worked out in 32 bits, which overflow past 2^32 - 1. A cast around the
      finished product comes too late: widen one factor before the multiplication.
  - as_if: {row_in_int: 1}
    advice: >-
      z * height + y was worked out in an int, and overflows before it is widened. A cast around the
      finished product comes too late: widen one factor before the multiplication.
  - as_if: {row_start_in_int: 1}
    advice: >-
      y * width was worked out in an int, and overflows before it is widened. Every product needs a
      64-bit factor of its own.
  - as_if: {slice_in_int: 1}
    advice: >-
      width * height was worked out in an int, and overflows before it is widened. Every product
      needs a 64-bit factor of its own.

hints:
  - >-
    The type of a product comes from its two factors, not from the variable that receives it. What
    is the type of `z[i] * height`?
  - >-
    One factor must have 64 bits before the first multiplication. A cast around the finished product
    comes too late.
  - >-
    Write `long long slice = z[i];`. Then `(slice * height + y[i]) * width + x[i]` has 64 bits in
    every step.

quiz:
  - text: A volume has slices of {side} × {side} elements. An int holds values below 2^31.
    given:
      side: {one_of: [512, 1024, 2048, 4096, 8192, 16384]}
    steps:
      - name: slice
        ask: How many elements has one slice?
        answer: side * side
        working: "{side} × {side} = {slice}."
      - name: z
        ask: What is the first z whose flat index does not fit in an int?
        answer: 2^31 / slice
        working: 2147483648 / {slice} = {z}.
    examples:
      - {side: 2048, slice: 4194304, z: 512}
