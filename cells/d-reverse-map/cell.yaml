# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: The reverse map
summary: Find the block and the thread that a global index belongs to.
points: 10

kernel: reverse_map
grid: ceil_div(n, launch_size)
block: launch_size
params:
  - {name: global_index, type: int, size: n, role: in, random: [0, 100000]}
  - {name: block, type: int, size: n, role: out}
  - {name: thread, type: int, size: n, role: out}
  - {name: block_size, type: int}
  - {name: n, type: int}

ranges:
  n: [0, 70001]
  block_size: [1, 1024]
  launch_size: [1, 1024]
  global_index: [0, 2^31 - 1]

variables: {launch_size: 128}
cases:
  - {name: worked example, n: 1, block_size: 256, global_index: [813]}
  - {name: empty, n: 0, block_size: 256}
  - name: edges of blocks
    n: 8
    block_size: 100
    launch_size: 4
    global_index: [0, 1, 99, 100, 101, 199, 200, 1000]
  - {name: blocks of one, n: 40, block_size: 1, launch_size: 32}
  - {name: no power of two, n: 1000, block_size: 96, launch_size: 256}
  # Even in a double, 98 times the reciprocal of 98 is less than 1.
  - {name: first threads of blocks, n: 4, block_size: 98, global_index: [0, 98, 196, 98000]}
  # Past 2^24 a float skips whole numbers, and near 2^31 adding the block size overflows.
  - name: largest indices
    n: 6
    block_size: 1000
    global_index: [16777217, 16777999, 2147482999, 2147483000, 2147483646, 2147483647]
  - {name: large indices, n: 500, block_size: 7, global_index: {random: [2^30, 2^31 - 1]}}
  - name: any size
    n: {random: [2, 5000]}
    block_size: {random: [2, 1024]}
    launch_size: {one_of: [32, 64, 192]}
    global_index: {random: [0, 2^31 - 1]}
  - {name: largest blocks, n: 2100, block_size: 1024, launch_size: 1024, global_index: {random: [0, 2^31 - 1]}}
  - name: largest block numbers
    n: 40
    block_size: 1
    launch_size: 1
    global_index: {random: [2^30, 2^31 - 1], plant: [{at: 7, value: 2^31 - 1}]}
  - {name: many indices, n: 70001, block_size: 1023, launch_size: 32, global_index: {random: [0, 2^31 - 1]}}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    n: {sweep: [2, 3, 31, 32, 33, 34, 127, 128, 129, 130, 255, 256, 257, 258]}
    block_size: 48
    weight: 0.1
  - name: block size near an edge
    block_size: {sweep: [2, 3, 31, 32, 33, 34, 63, 64, 65, 66, 127, 128, 129, 130, 255, 256, 257, 258, 511, 512, 513, 514, 1023]}
    n: 40
    global_index: {random: [0, 4 * block_size], plant: [{at: 1, value: block_size}, {at: 2, value: block_size - 1}]}
    weight: 0.1
  - {name: launch near a warp, launch_size: {sweep: [31, 32, 33, 34]}, n: 110, block_size: 48, weight: 0.1}
  - name: all the same
    index: {sweep: [0, 1, 96]}
    n: 140
    block_size: 48
    global_index: {value: index}
    weight: 0.1

rules:
  - writers_per_element: 1
    message: Give each element to exactly one thread.
  - elements_per_thread: 1
    message: There is a thread for every element, so no loop is needed. Let each thread do its own.

traps:
  - as_if: {block_size: launch_size}
    advice: >-
      These are the results for blocks of {launch_size}, which is this kernel's own blockDim.x. The
      indices come from another launch, so divide by block_size.
  - as_if: {splits_own_index: 1}
    advice: >-
      Each thread has split its own index i. Split the number that is stored in global_index[i].

hints:
  - >-
    There are two indices here. One says which element this thread works on. The other is the
    number stored in that element. Which of them must you split?
  - >-
    How many whole blocks of `block_size` fit before the stored index, and what is left over? Use
    integer arithmetic only. `blockDim.x` is for finding your own element, and nothing else.
  - >-
    Find `i` as always and guard it. Then `block[i]` is `global_index[i] / block_size`, and
    `thread[i]` is the same with `%`.

quiz:
  - text: "A launch has blocks of {size} threads. Something went wrong at global index {index}."
    given:
      size: {one_of: [32, 64, 100, 128, 256]}
      index: {random: [size, 12 * size]}
    steps:
      - name: block
        ask: Which block holds that thread?
        answer: div(index, size)
        working: "{size} fits {block} whole times into {index}, so it is in block {block}."
      - name: thread
        ask: What is its threadIdx.x?
        answer: mod(index, size)
        working: "Block {block} starts at {block * size}, and {index} - {block * size} = {thread}."
    examples:
      - {index: 813, size: 256, block: 3, thread: 45}
