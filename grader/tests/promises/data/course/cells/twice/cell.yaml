# yaml-language-server: $schema=../cell.schema.json
# docs/cell-spec.md lists every key.
format: 1
title: Add an offset
points: 10

# The grader launches this kernel. For a function that makes its own launches, use `host:`.
kernel: add_offset
grid: ceil_div(n, 256)
block: 256
params:
  - {name: in, type: float, size: n, role: in}
  - {name: out, type: float, size: n, role: out}
  - {name: offset, type: float, random: [1, 4]}
  - {name: n, type: int}

cases:
  - {name: empty, n: 0}
  - {name: one element, n: 1}
  - {name: around a block, n: {sweep: [255, 256, 257]}}
  - {name: any size, n: {random: [2, 5000]}, weight: 2}

rules:
  - writers_per_element: 1
  - elements_per_thread: 1
    message: There is a thread for every element. Let each thread do its own.

hints:
  - Which element belongs to this thread?
  - The last block may have more threads than elements.
  - Let i be blockIdx.x * blockDim.x + threadIdx.x, and set out[i] only if i < n.
