# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Warps and lanes
summary: Find the warp and the lane of every thread, for blocks of any size.
points: 10

kernel: find_warp
grid: ceil_div(n, block_size)
block: block_size
params:
  - {name: warp, type: int, size: n, role: out}
  - {name: lane, type: int, size: n, role: out}
  - {name: n, type: int}

ranges:
  n: [0, 66001]
  block_size: [1, 1024]

cases:
  - {name: worked example, n: 120, block_size: 40}
  - {name: empty, n: 0, block_size: 32}
  - {name: one element, n: 1, block_size: 32}
  - {name: whole warps, n: 200, block_size: 64}
  - {name: less than a warp, n: 50, block_size: 7}
  - {name: one thread over, n: 130, block_size: 33}
  - {name: largest blocks, n: 2500, block_size: 1024}
  - {name: any size, n: {random: [1100, 5000]}, block_size: {random: [2, 1024]}}
  - {name: a warp for each thread, n: 66001, block_size: 1}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: blocks near an edge
    block_size: {sweep: [2, 3, 31, 32, 33, 34, 63, 64, 65, 66, 127, 128, 129, 130, 255, 256, 257, 258, 511, 512, 513, 514, 1023]}
    n: 2 * block_size + 2
    weight: 0.1
  - name: near an edge
    n: {sweep: [2, 3, 31, 32, 33, 34, 63, 64, 65, 66, 127, 128, 129, 130]}
    block_size: 64
    weight: 0.1

rules:
  - writer: i
    message: Let each thread describe itself, in the elements at its own global index.

traps:
  - as_if: {lane_of_global_index: 1, warp_of_global_index: 1}
    advice: >-
      That is the global index split by 32. But each block starts a new warp, so split threadIdx.x,
      and add the warps of the earlier blocks.
  - as_if: {lane_of_global_index: 1}
    advice: >-
      That is the global index % 32. But each block starts a new warp, so the lane comes from
      threadIdx.x.
  - as_if: {warp_of_global_index: 1}
    advice: >-
      That is the global index / 32. But each block starts a new warp, even when its last one is not
      full.
  - as_if: {whole_warps_only: 1}
    advice: >-
      Only the full warps of the earlier blocks are counted. A block of {block_size} threads takes
      {ceil_div(block_size, 32)}, so round up.

hints:
  - >-
    A warp never holds threads of two blocks. So which tells you the lane: the global index, or the
    thread's place in its block?
  - >-
    Split `threadIdx.x` by 32, as you split an index into block and thread. Then add the warps of
    all earlier blocks. A part of a warp counts as a whole one.
  - >-
    Each block has `(blockDim.x + 31) / 32` warps. The warp is `blockIdx.x` times that, plus
    `threadIdx.x / 32`. The lane is `threadIdx.x % 32`.

quiz:
  - text: "A launch has blocks of {size} threads. Look at thread {thread} of block {block}."
    given:
      size: {one_of: [40, 48, 72, 100, 200]}
      block: {random: [1, 5]}
      thread: {random: [32, size - 1]}
    steps:
      - name: each
        ask: How many warps does a block have?
        answer: ceil_div(size, 32)
        working: "{size} / 32 = {size / 32:.2f}. Warps come whole, so round up to {each}."
      - name: wasted
        ask: How many lanes does a block waste?
        answer: 32 * each - size
        working: "{each} × 32 - {size} = {wasted}."
      - name: warp
        ask: Which warp of the grid holds the thread, counting from 0?
        answer: block * each + div(thread, 32)
        working: >-
          Earlier blocks have {block} × {each} warps, and its own has {div(thread, 32)} before it:
          {warp}.
      - name: lane
        ask: Which lane is it?
        answer: mod(thread, 32)
        working: "{thread} % 32 = {lane}."
    examples:
      - {size: 40, block: 2, thread: 35, each: 2, wasted: 24, warp: 5, lane: 3}
