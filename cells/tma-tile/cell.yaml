# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: A tile by TMA
summary: Let one thread move a whole tile in and out, with the Tensor Memory Accelerator.
points: 10

target: "9.0"
links: [cuda]
host: brighten
params:
  - {name: in, type: float, size: [width, height], pitch: pitch, role: in}
  - {name: out, type: float, size: [width, height], pitch: pitch, role: out}
  - {name: width, type: int}
  - {name: height, type: int}
  - {name: pitch, type: int}
  - {name: gain, type: float}

ranges:
  width: {from: 4, to: 300, step: 4}
  height: [1, 300]
  pitch: {from: width, to: width + 60, step: 4}
  gain: [-100, 100]
  in: [-1e6, 1e6]

variables: {gap: 0, pitch: width + gap, gain: 1.5}
cases:
  - {name: one box, width: 64, height: 32}
  - {name: worked example, width: 100, height: 70, gap: 12}
  - {name: smallest image, width: 4, height: 1}
  - {name: whole boxes, width: 128, height: 128, gain: -100}
  - {name: widest, width: 300, height: 3, gap: 60, gain: 100, in: {random: [-1e6, 1e6]}}
  - {name: tallest, width: 8, height: 300, gap: 4, gain: 0.3}
  - name: any size
    fours: {random: [2, 60]}
    width: 4 * fours
    height: {random: [2, 150]}
    gap: {one_of: [0, 4, 28]}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, width: {sweep: [60, 68]}, height: 5, gap: 4, weight: 0.1}
  - {name: near an edge, height: {sweep: [31, 33, 34, 65]}, width: 12, weight: 0.1}
  - {name: no gain, width: 12, height: 5, gain: 0, weight: 0.25}

rules:
  - measure: bulk_load_bytes
    counts: bytes loaded by TMA
    at_least: 4 * width * height
    message: Bring each tile into shared memory with tma_load.
  - measure: bulk_store_bytes
    counts: bytes stored by TMA
    at_least: 4 * width * height
    message: Put the results in shared memory, and send the whole tile out with tma_store.
  - measure: global_load_bytes + global_store_bytes - bulk_load_bytes - bulk_store_bytes
    counts: bytes that threads load from global memory or store to it
    at_most: 0
    message: Leave global memory to TMA. The threads need only the tile.
  - measure: blocks
    at_most: 2500 + width * height / 16  # Leaves room for a grid sized to fill a card.
    message: >-
      Launch a block for each tile. TMA forgives a box that lies wholly outside the image, but its
      block works for nothing.
  - computed_by: kernels
    when: width * height <= 7000
    message: Multiply on the GPU, in the tile.

traps:
  - finding: barrier
    says: more bytes
    advice: >-
      Expect the size of the whole box, in bytes. All of it arrives, even where it hangs over the
      edge of the image.

hints:
  - >-
    The tile changes hands twice: from TMA to the threads, and back. What tells each side that the
    other has finished?
  - >-
    The map has the sizes {width, height}, a stride of `pitch * sizeof(float)` and the box
    {kWidth, kHeight}. Thread 0 sets up the barrier for one arrival, and a `__syncthreads()` keeps
    the others from using it sooner.
  - >-
    Thread 0: `mbarrier_init`, `fence_proxy_async`, `mbarrier_arrive_expect` with `sizeof(tile)`,
    `tma_load`. All: `__syncthreads`, `mbarrier_wait`, multiply, `fence_proxy_async`,
    `__syncthreads`. Thread 0: `tma_store`, `tma_store_commit`, `tma_store_wait`.

quiz:
  - text: >-
      An image of floats is {width} wide and {height} high, and its rows are {pitch} floats apart.
      A box is {across} wide and 32 high.
    given:
      fours: {one_of: [25, 35, 45, 55]}
      width: 4 * fours
      height: {random: [65, 95]}
      pitch: width + 12
      across: {one_of: [32, 64]}
    steps:
      - name: stride
        ask: What stride does the tensor map get?
        answer: 4 * pitch
        working: "It is in bytes, and includes the gap: {pitch} × 4 = {stride}."
      - name: expected
        ask: How many bytes must the barrier expect for the box at the bottom right?
        answer: 4 * across * 32
        working: "The whole box arrives, with zeros outside the image: {across} × 32 × 4 = {expected}."
      - name: stored
        ask: How many floats does the store of that box write?
        answer: mod(width, across) * mod(height, 32)
        working: "Only those inside the image: {mod(width, across)} × {mod(height, 32)} = {stored}."
    examples:
      - {fours: 25, width: 100, height: 70, pitch: 112, across: 64, stride: 448, expected: 8192, stored: 216}
  - text: All {size} threads of a block write to a tile, and then thread 0 stores it by TMA.
    given: {size: {one_of: [64, 128, 256]}}
    steps:
      - name: fences
        ask: How many threads call fence_proxy_async before the __syncthreads?
        answer: size
        working: Each of the {size} that wrote fences its own writes, and the barrier then collects them.
      - name: waits
        ask: How many must call tma_store_wait before they exit?
        answer: 1
        working: >-
          Only the thread that started the store can wait for it. The block keeps its shared memory
          as long as that one thread lives.
      - name: why
        ask: Why is __syncthreads alone not enough before the store?
        choices:
          - It does not wait for every warp
          - TMA reads the tile by another path, which the barrier does not order
          - The tile is not in global memory yet
        answer: 2
        working: The barrier orders ordinary accesses. The proxy fence carries that order over to TMA.

bench: {case: {width: 8192, height: 8192}, bytes: 8 * width * height, ceiling: copy}
