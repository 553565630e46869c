# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: A block cooperates
summary: Rank the scores of each group, through shared memory that the launch sizes.
points: 10

host: launch_rank
params:
  - {name: scores, type: int, size: n, role: in}
  - {name: ranks, type: int, size: n, role: out}
  - {name: n, type: int}
  - {name: group_size, type: int}

ranges:
  n: [0, 66000]
  group_size: [1, 1024]
  scores: [-2147483648, 2147483647]

cases:
  - {name: worked example, n: 6, group_size: 4, scores: [70, 90, 40, 70, 20, 50]}
  - {name: empty, n: 0, group_size: 32}
  - {name: one element, n: 1, group_size: 32}
  - {name: full groups with ties, n: 192, group_size: 64, scores: {random: [0, 20]}}
  - {name: short last group, n: 230, group_size: 100, scores: {random: [-500, -1]}}
  - {name: largest groups, n: 1100, group_size: 1024}
  - {name: any size, n: {random: [300, 3000]}, group_size: {random: [33, 256]}}
  - {name: groups of one, n: 1100, group_size: 1}
  - {name: nearly a full last group, n: 199, group_size: 100, scores: {random: [-2147483648, 2147483647]}}
  - {name: lowest scores, n: 50, group_size: 37, scores: {random: [-2147483648, -2147483640]}}
  - {name: highest scores, n: 50, group_size: 37, scores: {random: [2147483640, 2147483647]}}
  - {name: many groups, n: 66000, group_size: 31}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: groups near an edge
    group_size: {sweep: [2, 31, 32, 33, 34, 65, 128, 129, 256, 257]}
    n: 2 * group_size + 2
    weight: 0.1
  - {name: near an edge, n: {sweep: [31, 32, 33]}, group_size: 32, weight: 0.1}
  - {name: all zeros, n: 100, group_size: 40, scores: {value: 0}, weight: 0.25}
  - {name: all the same, n: 100, group_size: 40, scores: {value: -7}, weight: 0.25}
  - {name: zeros and ties, n: 100, group_size: 40, scores: {random: [-1, 1]}, weight: 0.25}

rules:
  - measure: blocks
    at_least: ceil_div(n, group_size)
    message: Launch a block for each group.
  - when: group_size >= 32
    measure: global_reads
    at_most: 3 * round_up(n, group_size)
    message: Load each score from global memory once, and compare with the copies in shared memory.
  - when: n >= group_size && group_size >= 32
    measure: shared_reads
    at_least: n
    message: Load each score from global memory once, and compare with the copies in shared memory.
  - when: n >= group_size && group_size >= 32
    measure: dynamic_shared_bytes
    at_least: 4 * group_size
    message: >-
      The size of a group is known only at run time. Declare the array as extern __shared__, and
      give its size in the launch.
  - measure: static_shared_bytes
    at_most: 1000
    message: Keep the scores in the extern __shared__ array, and in no array of a fixed size.
  - elements_per_thread: 1
    message: Launch a block for each group, and let each thread find the rank of its own score.
  - computed_by: kernels
    when: n <= 3000
    message: Find the ranks in the kernel.

traps:
  - finding: out-of-bounds
    when: dynamic_shared_bytes == group_size && finding.length == div(group_size, 4)
    advice: >-
      The launch asks for {group_size} bytes of shared memory, and {group_size} scores need
      {4 * group_size}. Multiply by sizeof(int).
  - finding: out-of-bounds
    when: n > 0 && dynamic_shared_bytes == 0 && finding.length == 0
    advice: >-
      The launch asks for no shared memory. Give the array's size, in bytes, as the third launch
      argument.
  - as_if: {pads_with_zeros: 1}
    advice: >-
      The empty places of the short last group have counted as scores of 0. Compare only with the
      places that hold a score.
  - as_if: {counts_ties: 1}
    advice: >-
      Equal scores have been counted too, and so has the thread's own. Count only those that are
      higher.

hints:
  - >-
    Each thread needs every score of its group, but it should load only one. Where can it put that
    one for the others? When is it safe to read theirs?
  - >-
    The kernel has three parts: copy, `__syncthreads()`, count. The last group may be short, so
    compare only with places that were filled. The launch must say how many bytes the array has.
  - >-
    Declare `extern __shared__ int group[];`, and launch with
    `<<<blocks, group_size, group_size * sizeof(int)>>>`. A block's group has
    `min(blockDim.x, n - blockIdx.x * blockDim.x)` scores.

quiz:
  - text: "A block of {size} threads ranks a full group of {size} scores. A score is an int."
    given: {size: {one_of: [16, 32, 50, 64, 100, 128, 200]}}
    steps:
      - name: bytes
        ask: What is the third launch argument?
        answer: 4 * size
        working: "It is in bytes, for one block: {size} × 4 = {bytes}."
      - name: alone
        ask: How many global loads does the block make if every thread reads the group for itself?
        answer: size * size
        working: "{size} × {size} = {alone}."
      - name: together
        ask: How many if the threads share?
        answer: size
        working: "One for each thread: {together}."
    examples:
      - {size: 4, bytes: 16, alone: 16, together: 4}

bench: {case: {n: 2^22, group_size: 256}, bytes: 8 * n, ceiling: copy}
