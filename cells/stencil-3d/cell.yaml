# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Marching through a volume
summary: Apply a seven-point stencil, with three of the points in registers.
points: 10

kernel: laplacian
grid: [ceil_div(width, 32), ceil_div(height, 4)]
block: [32, 4]
params:
  - {name: in, type: float, size: [width, height, depth], role: in}
  - {name: out, type: float, size: [width, height, depth], role: out}
  - {name: width, type: int}
  - {name: height, type: int}
  - {name: depth, type: int}

ranges:
  width: [0, 5000]
  height: [0, 5000]
  depth: [1, 5000]
  in: [-1e6, 1e6]

cases:
  - {name: one inner point, width: 3, height: 3, depth: 3}
  - {name: one point, width: 1, height: 1, depth: 1}
  - {name: empty, width: 0, height: 3, depth: 3}
  - {name: one slice, width: 33, height: 5, depth: 1}
  - {name: one pillar, width: 1, height: 1, depth: 9}
  - {name: whole blocks, width: 32, height: 16, depth: 20}
  - {name: any size, width: {random: [33, 45]}, height: {random: [16, 22]}, depth: {random: [16, 20]}}
  # The limit on sectors counts whole warps, so it is tight only when the last one is nearly full.
  - {name: nearly whole blocks, width: 63, height: 7, depth: 3}
  - {name: no rows, width: 3, height: 0, depth: 3}
  - {name: very wide, width: 5000, height: 2, depth: 7, in: {random: [-1e6, 1e6]}}
  - {name: very tall, width: 14, height: 5000, depth: 2}
  - {name: very deep, width: 3, height: 2, depth: 5000}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    width: {sweep: [2, 31, 32, 33, 34, 63, 64, 65, 66]}
    height: 10
    depth: 3
    weight: 0.1
  - name: near an edge
    height: {sweep: [2, 3, 4, 5, 6, 7, 8, 9, 10, 32, 33]}
    width: 67
    depth: 3
    weight: 0.1
  - name: near an edge
    depth: {sweep: [2, 4, 5, 6, 7, 8, 9, 10, 15, 16, 17, 18, 31, 32, 33, 34]}
    width: 5
    height: 6
    weight: 0.1
  - name: whole blocks that share a factor
    width: {sweep: [64, 128]}
    height: 1024 / width
    depth: 2
    weight: 0.1
  - {name: all zeros, width: 34, height: 6, depth: 4, in: {value: 0}, weight: 0.25}
  - {name: all the same, width: 34, height: 6, depth: 4, in: {value: 3}, weight: 0.25}
  - {name: zeros and ties, width: 34, height: 6, depth: 4, in: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all negative, width: 34, height: 6, depth: 4, in: {random: [-9, -1]}, weight: 0.25}
  - name: tiny beside large
    width: 34
    height: 6
    depth: 4
    in: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 97}]}
    weight: 0.25

rules:
  - when: min(width, min(height, depth)) >= 16
    measure: global_reads
    at_most: 5.5 * width * height * depth
    message: Keep the three values along z in registers, and load only the new one at each step.
  - when: width >= 32
    measure: global_write_sectors
    at_most: "(mod(width, 32) == 0 ? 5 : 6) * ceil_div(width, 32) * height * depth"
    message: Let threadIdx.x run along x, so that the stores are coalesced.
  - writers_per_element: 1
    message: Give each point to exactly one thread.

traps:
  - as_if: {behind_is_here: 1}
    advice: >-
      From z = 1 on, the point itself is used as the one behind it. Set behind = here first, and
      only then here = ahead.

show:
  - when: min(width, min(height, depth)) >= 16
    text: "{global_load_elements / (width * height * depth):.1f} global loads for each point"

hints:
  - >-
    A thread has just finished the point at z. Which of the seven values for z + 1 does it already
    hold?
  - >-
    Keep three variables: `behind`, `here` and `ahead`. Before the loop over z, `behind` is 0 and
    `here` is the point at z = 0. The last slice has nothing ahead.
  - >-
    In each step, load `ahead` and the four neighbours in the slice, each 0 if outside. Store the
    result. Then set `behind = here` and `here = ahead`, in that order.

quiz:
  - text: A thread marches through {depth} slices, away from the sides of the volume.
    given:
      depth: {random: [4, 200]}
    steps:
      - name: direct
        ask: How many loads does it make if it reads all of the stencil for each point?
        answer: 7 * depth - 2
        working: "Seven for each point, less one at each end: 7 × {depth} - 2 = {direct}."
      - name: marching
        ask: How many if it keeps the values along z in registers?
        answer: 5 * depth
        working: "Each point of its own once, and four neighbours: 5 × {depth} = {marching}."
    examples:
      - {depth: 100, direct: 698, marching: 500}

bench: {case: {width: 512, height: 512, depth: 64}, bytes: 8 * width * height * depth, ceiling: copy}
