# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: One kernel, many types
summary: Turn a kernel into a template that serves both float and float3.
points: 10

host: launch_shift
params:
  - {name: heights, type: float, size: n, role: inout}
  - {name: rise, type: float, random: [1, 3]}
  - {name: points, type: float3, size: n, role: inout}
  - {name: offset, type: float3, random: [1, 3]}
  - {name: n, type: int}

ranges:
  n: [0, 263001]
  rise: [-1000, 1000]
  offset: [-1000, 1000]
  heights: [-1e6, 1e6]
  points: [-1e6, 1e6]

cases:
  - {name: empty, n: 0}
  - {name: one element, n: 1}
  - {name: one full block, n: 256}
  - {name: one over, n: 257}
  - {name: any size, n: {random: [300, 10000]}}
  - {name: downwards, n: 100, rise: -1000, offset: [-1000, 0, 0.5]}
  - {name: no rise, n: 3, rise: 0, offset: [0, -2, 1000]}
  - {name: many blocks, n: 263001, rise: 1000}
  - {name: large values, n: 2000, heights: &large {random: [-1e6, 1e6]}, points: *large}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, n: {sweep: [31, 32, 33, 34, 255, 258, 1024, 1025]}, weight: 0.1}
  - name: only x
    n: 70
    rise: 1
    offset: [1, 0, 0]
    heights: {random: [-2, 2], step: 1}
    points: {random: [-2, 2], step: 1}
    weight: 0.25
  - name: only y
    n: 70
    rise: -1
    offset: [0, -1, 0]
    heights: {random: [-2, 2], step: 1}
    points: {random: [-2, 2], step: 1}
    weight: 0.25
  - name: only z
    n: 70
    rise: 0
    offset: [0, 0, 5]
    heights: {random: [-2, 2], step: 1}
    points: {random: [-2, 2], step: 1}
    weight: 0.25
  - name: no shift
    n: 70
    rise: 0
    offset: [0, 0, 0]
    heights: {random: [-2, 2], step: 1}
    points: {random: [-2, 2], step: 1}
    weight: 0.25
  - name: an offset that sums to zero
    n: 70
    rise: -3
    offset: [1, 1, -2]
    heights: {value: 0}
    points: {value: 0}
    weight: 0.25
  - name: all the same and negative
    n: 70
    rise: 3
    offset: [3, 3, 3]
    heights: {value: -3}
    points: {value: -3}
    weight: 0.25
  - name: tiny shifts
    n: 70
    rise: 1e-15
    offset: [1e-15, -1e-15, 2e-15]
    heights: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    points: {random: [-1e-15, 1e-15]}
    weight: 0.25

rules:
  - template_instances: 2
    when: n > 0 && launches > 0
    message: Write the kernel once, as a template, and launch it for each type.
  - measure: launch_bounds
    at_most: 256
    message: Promise the compiler blocks of at most 256 threads, with __launch_bounds__.
  - computed_by: kernels
    when: n <= 10000
    message: Do the additions in the kernel.
  - writers_per_element: 1
    message: Give each element to exactly one thread of a kernel.
  - elements_per_thread: 1
    message: There is a thread for every element, so no loop is needed. Let each thread do its own.

traps:
  - finding: wrong-output
    says: ["points[0]", never written]
    when: launches >= 2 && heights.writes >= n && points.writes == 0
    advice: >-
      There were {launches} launches, but no thread stored a point. Does add_to change a copy? It
      needs a reference, `float3& value`.

hints:
  - >-
    Where does `shift` say `float`? Nothing else in it depends on the type, apart from which
    `add_to` it calls.
  - >-
    Put `template <typename T>` before the kernel, and write `T` for `float`. `float3` has no `+=`,
    so write a second `add_to` for it. It must change the caller's value, not a copy.
  - >-
    Write `__device__ void add_to(float3& value, float3 amount)` above the kernel, and add x, y and
    z. Put `__launch_bounds__(kBlockSize)` between `void` and `shift`. Then launch `shift` again,
    with `points` and `offset`.

quiz:
  - text: >-
      A block may use 65536 registers, and a thread at most 255. A kernel is marked
      __launch_bounds__({bound}).
    given: {bound: {one_of: [64, 128, 256, 512, 1024]}}
    steps:
      - name: share
        answer: 65536 / bound
        working: "The largest block must fit: 65536 / {bound} = {share} registers for each thread."
      - name: registers
        ask: How many registers can a thread have at most?
        answer: min(share, 255)
        working: "The lower of {share} and 255 is {registers}."
    examples:
      - {bound: 1024, registers: 64}
      - {bound: 256, registers: 255}
