# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Roll call
summary: Launch blocks of two dimensions, and let every thread print who it is.
points: 10

host: launch_roll_call
params:
  - {name: block_count, type: int}
  - {name: width, type: int}
  - {name: height, type: int}
prints: lines_in_any_order

ranges:
  block_count: [1, 1030]
  width: [1, 1024]
  height: [1, "div(1024, width)"]

cases:
  - {name: worked example, block_count: 2, width: 3, height: 2}
  - {name: one thread, block_count: 1, width: 1, height: 1}
  - {name: one row, block_count: 3, width: 5, height: 1}
  - {name: one column, block_count: 2, width: 1, height: 4}
  - {name: more than a warp, block_count: 2, width: 9, height: 4}
  - name: any size
    block_count: {random: [2, 4]}
    width: {random: [4, 7]}
    height: {random: [2, 3]}
  - {name: widest, block_count: 1, width: 1024, height: 1}
  - {name: highest, block_count: 1, width: 1, height: 1024}
  - {name: many blocks, block_count: 1030, width: 2, height: 1}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near a warp, width: {sweep: [31, 32, 33, 34]}, height: 2, block_count: 1, weight: 0.1}
  - {name: near a warp, height: {sweep: [32, 33]}, width: 2, block_count: 1, weight: 0.1}
  - {name: all sides equal, block_count: 3, width: 3, height: 3, weight: 0.1}

rules:
  - measure: launches
    exactly: 1
    message: Make one launch, of {block_count} blocks.
  - measure: blocks
    exactly: block_count
    message: The number of blocks comes first in <<<...>>>.
  - measure: block_x
    exactly: width
    message: Make each block {width} wide and {height} high, with a dim3.
  - measure: block_y
    exactly: height
    message: Make each block {width} wide and {height} high, with a dim3.
  - measure: device_prints
    at_least: threads
    message: Let every thread print its own line, with printf in the kernel.
  - measure: thread_prints
    at_most: 1
    message: Let every thread print its own line, with one printf. The kernel needs no loop.
  - computed_by: kernels
    message: Let every thread print its own line, from the built-in variables.

traps:
  - finding: wrong-output
    when: grid_x == width && grid_y == height && block_x == block_count && blocks != block_count
    advice: >-
      The two sizes of the launch are swapped. The number of blocks comes first, and the shape of a
      block second.
  - finding: wrong-output
    when: height > 1 && block_x == width * height
    advice: >-
      The block has the right number of threads, but all in one row. A plain number makes one row,
      so pass a dim3.
  - as_if: {size_for_count: 1}
    advice: The second number is the width of a block. The number of blocks is in gridDim.

hints:
  - >-
    The kernel needs no parameters. Each of the six numbers in a line is in one of the four built-in
    variables. Which two hold sizes, and which two hold places?
  - >-
    A plain number in a launch makes a block of one row. For a block with a height, pass a `dim3`.
    Print the whole line with one `printf`, or pieces from different threads will mix.
  - >-
    Launch with `roll_call<<<block_count, dim3(width, height)>>>()`. Print `blockIdx.x`,
    `gridDim.x`, `threadIdx.x`, `threadIdx.y`, `blockDim.x` and `blockDim.y`, each with `%u`.

quiz:
  - text: "Every thread of a launch with <<<{blocks}, dim3({width}, {height})>>> prints one line."
    given: {blocks: {random: [2, 9]}, width: {random: [2, 16]}, height: {random: [2, 8]}}
    steps:
      - name: each
        ask: How many threads does a block have?
        answer: width * height
        working: "{width} × {height} = {each}."
      - name: lines
        ask: How many lines are printed?
        answer: blocks * each
        working: "{blocks} × {each} = {lines}."
      - name: top
        ask: What is the greatest threadIdx.y?
        answer: height - 1
        working: "blockDim.y is {height}, and places count from 0, so it is {top}."
    examples:
      - {blocks: 2, width: 3, height: 2, each: 6, lines: 12, top: 1}
