# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: The round trip
summary: Take arrays from the host to the GPU, run a kernel, and bring the result back.
points: 10

host: multiply_on_gpu
params:
  - {name: a, type: float, size: n, role: in, memory: host}
  - {name: b, type: float, size: n, role: in, memory: host}
  - {name: c, type: float, size: n, role: out, memory: host}
  - {name: n, type: int}

ranges:
  n: [0, 270001]
  a: [-1e6, 1e6]
  b: [-1e6, 1e6]

cases:
  - {name: worked example, n: 1000}
  - {name: empty, n: 0}
  - {name: one element, n: 1}
  - {name: one over, n: 257}
  - {name: any size, n: {random: [2, 20000]}}
  - {name: many blocks, n: 270001, a: {random: [-1e6, 1e6]}, b: {random: [-1e6, 1e6]}}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, n: {sweep: [2, 31, 32, 33, 34, 256, 1023, 1024, 1025, 1026]}, weight: 0.1}
  - {name: all zeros, n: 102, a: {value: 0}, b: {value: 0}, weight: 0.25}
  - {name: all the same, n: 102, a: {value: 3}, b: {value: 3}, weight: 0.25}
  - {name: zeros and ties, n: 102, a: {random: [-2, 2], step: 1}, b: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all negative, n: 102, a: {random: [-9, -1]}, b: {random: [-9, -1]}, weight: 0.25}
  - name: tiny beside large
    n: 102
    a: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    b: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 11}]}
    weight: 0.25

rules:
  - measure: global_writes
    at_least: n
    message: Compute c on the GPU, with the kernel.
  - computed_by: kernels
    when: n <= 20000
    message: Compute all of c on the GPU, with the kernel.
  - measure: leaked_allocations
    at_most: 0
    message: Free everything that you allocate, on every path out of the function.

traps:
  - finding: out-of-bounds
    when: finding.length == div(n, 4)
    advice: >-
      That array was given room for {n} bytes, and needs {4 * n}. Sizes are in bytes, so multiply by
      sizeof(float).
  - finding: uninitialized
    when: uploaded_bytes == 2 * n || uploaded_bytes == 5 * n
    advice: >-
      Only {uploaded_bytes} bytes were copied to the GPU, and a and b have {8 * n}. Sizes are in
      bytes, so multiply by sizeof(float).
  - finding: wrong-output
    when: downloaded_bytes == n
    advice: >-
      The size of the copy back is {n}, and c has {4 * n} bytes. Sizes are in bytes, so multiply by
      sizeof(float).
  - finding: api-misuse
    says: says cudaMemcpyDeviceToHost, but the destination is device memory and the source is host
    when: uploaded_bytes >= 8 * n && downloaded_bytes == 0
    advice: >-
      The direction is right for the copy back, but the two pointers are swapped. cudaMemcpy takes
      the destination first, and that is c.
  - finding: api-misuse
    says: says cudaMemcpyHostToDevice, but the destination is host memory and the source is device
    when: uploaded_bytes >= 8 * n && downloaded_bytes == 0
    advice: >-
      The two pointers are right for the copy back, but the direction must be
      cudaMemcpyDeviceToHost.
  - finding: wrong-output
    says: c[0] was never written
    when: global_writes >= n && downloaded_bytes == 0
    advice: >-
      The kernel has left its result on the GPU, and nothing was copied back. Copy it to c with
      cudaMemcpyDeviceToHost.

hints:
  - >-
    a, b and c point to the host's memory, and the kernel cannot use them. How many arrays do you
    need on the device? Which must be copied there, and which back?
  - >-
    The order is: allocate, copy in, launch, wait, copy out, free. Every size is in bytes.
    `cudaMemcpy` takes the destination first. Return early if n is 0.
  - >-
    For a, write `float* device_a;`, then `check(cudaMalloc(&device_a, bytes));`, then
    `check(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));`. Do the same for b. c comes
    back with `cudaMemcpyDeviceToHost`. End with three calls of `cudaFree`.

quiz:
  - text: >-
      A kernel reads {inputs} arrays and writes one. Each has {n} floats, and belongs to the host.
    given: {inputs: {random: [2, 4]}, hundreds: {random: [2, 50]}, n: 100 * hundreds}
    steps:
      - name: bytes
        ask: What size do you give cudaMalloc for one array?
        answer: 4 * n
        working: "Sizes are in bytes, and a float has 4: {n} × 4 = {bytes}."
      - name: moved
        ask: How many bytes must be copied, in both directions together?
        answer: (inputs + 1) * bytes
        working: "{inputs} arrays go in, and 1 comes back: {inputs + 1} × {bytes} = {moved}."
    examples:
      - {inputs: 2, hundreds: 10, n: 1000, bytes: 4000, moved: 12000}
