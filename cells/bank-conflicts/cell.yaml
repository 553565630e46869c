# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Bank conflicts
summary: Transpose through shared memory, with no two lanes waiting for the same bank.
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
  - {name: wide, width: 160, height: 64}
  - {name: tall, width: 32, height: 96}
  - {name: ragged, width: 70, height: 45}
  - {name: one element, width: 1, height: 1}
  - {name: empty, width: 0, height: 5}
  - {name: any whole tiles, width: {one_of: [64, 96, 128]}, height: {one_of: [160, 192]}}
  - {name: any size, width: {random: [33, 200]}, height: {random: [33, 200]}}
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
  - when: min(width, height) >= 2
    measure: shared_reads
    at_least: width * height
    message: Pass every element through a tile in shared memory.
  - measure: global_read_sectors
    at_most: "(mod(width, 32) == 0 && mod(height, 32) == 0 ? 160 : 256) * blocks"
    message: Keep the loads coalesced. Let threadIdx.x run along a row of in.
  - measure: global_write_sectors
    at_most: "(mod(width, 32) == 0 && mod(height, 32) == 0 ? 160 : 256) * blocks"
    message: Keep the stores coalesced. Let threadIdx.x run along a row of out.
  - measure: shared_conflicts
    at_most: 0
    message: >-
      The lanes of a warp wait for the same bank. Lay out the tile so that a row, and a column too,
      lies in 32 different banks.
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
    text: "{shared_conflicts} bank conflicts in {shared_requests} requests to shared memory"

hints:
  - >-
    Start from your coalesced transpose. One of its two accesses to the tile goes down a column. Which
    banks do the 32 lanes use there?
  - >-
    With rows of L floats, a step down a column moves L banks on. Which L brings you back to the
    first bank only after 32 steps?
  - Declare `__shared__ float tile[32][33]`, and leave every index as it was.

quiz:
  - text: >-
      A tile of floats starts in bank 0, and has rows of {length}. A warp reads column {column}:
      lane i reads tile[i][{column}].
    given:
      length: {one_of: [32, 33, 34, 36, 40, 48]}
      column: {random: [0, 31]}
      lane: {random: [2, 31]}
    steps:
      - name: bank
        ask: Which bank does lane {lane} use?
        answer: mod(lane * length + column, 32)
        working: "It reads word {lane} × {length} + {column} = {lane * length + column}. The remainder by 32 is {bank}."
      - name: passes
        ask: How many passes does the read take?
        answer: "length == 32 ? 32 : length - 32"
        working: >-
          Each lane is {mod(length, 32)} banks on from the one before, so the warp uses {32 / passes}
          of the banks. Each serves {passes} of the lanes, one in each pass.
    examples:
      - {length: 32, column: 5, lane: 3, bank: 5, passes: 32}
      - {length: 33, column: 5, lane: 3, bank: 8, passes: 1}
      - {length: 34, column: 5, lane: 3, bank: 11, passes: 2}

bench: {case: {width: 8192, height: 8192}, bytes: 8 * width * height, ceiling: copy}
