# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Who may call whom
summary: Mark functions for the host, for the device, or for both.
points: 10

host: launch_convert
params:
  - {name: celsius, type: float, size: n, role: in, random: [-40, 60]}
  - {name: fahrenheit, type: float, size: n, role: out}
  - {name: limit_celsius, type: float, random: [20, 40]}
  - {name: n, type: int}

ranges:
  n: [0, 263001]
  celsius: [-273, 100000]
  limit_celsius: [-273, 100000]

cases:
  - {name: worked example, n: 3, celsius: [0, 25, 100], limit_celsius: 30}
  - {name: empty, n: 0}
  - {name: one element, n: 1}
  - {name: limit below zero, n: 257, limit_celsius: -10}
  - {name: any size, n: {random: [2, 5000]}}
  - {name: coldest, n: 100, celsius: {random: [-273, -200]}, limit_celsius: -273}
  - {name: hottest, n: 263001, celsius: {random: [-273, 100000]}, limit_celsius: 100000}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, n: {sweep: [31, 32, 33, 34, 256, 258, 1023, 1024, 1025]}, weight: 0.1}
  - name: special limit
    limit_celsius: {sweep: [0, 1, -1, 1e-15]}
    n: 70
    celsius: {random: [-2, 2], step: 1}
    weight: 0.1
  - {name: all zeros, n: 66, celsius: {value: 0}, weight: 0.25}
  - {name: all on the limit, n: 67, celsius: {value: 25}, limit_celsius: 25, weight: 0.25}
  # The float nearest to -160 / 9 is as close as a result comes to 0.
  - name: tiny beside large
    n: 102
    celsius: {random: [-1e-3, 1e-3], plant: [{at: 3, value: 1e5, every: 7}, {at: 4, value: -160 / 9, every: 7}]}
    weight: 0.25

rules:
  - host_and_device: to_fahrenheit
    when: n >= 1 && n <= 3
    message: >-
      Keep one to_fahrenheit that both the host and the kernel call. Give it the qualifiers that
      allow this, and do not copy its formula.
  - computed_by: kernels
    when: n <= 5000
    message: Convert the temperatures in the kernel.
  - writers_per_element: 1
    message: Give each element to exactly one thread of a kernel.
  - elements_per_thread: 1
    message: There is a thread for every element, so no loop is needed. Let each thread do its own.

traps:
  - as_if: {limit_celsius: 1.8 * limit_celsius + 32}
    advice: >-
      The limit has been converted twice. It is already in Fahrenheit, so convert the temperature
      first, and then compare.
  - as_if: {limit_celsius: 1e30}
    advice: The temperatures are right, but the limit has had no effect. Store the lower of the two.

hints:
  - >-
    Write the kernel's body first, and read what the compiler says. Then ask of each function: is it
    called from the host, from the device, or from both?
  - >-
    A function with no qualifier is for the host only. `__device__` alone makes it for the device
    only, and `launch_convert` still needs `to_fahrenheit`.
  - >-
    Mark `to_fahrenheit` as `__host__ __device__`. With `i` from `global_index()`, the kernel
    stores `fminf(to_fahrenheit(celsius[i]), limit)`, under its guard.

quiz:
  - text: >-
      A file has {plain} functions with no qualifier, {device} marked __device__, {both} marked
      __host__ __device__, and {kernels} marked __global__.
    given:
      plain: {random: [2, 6]}
      device: {random: [2, 6]}
      both: {random: [2, 6]}
      kernels: {random: [2, 4]}
    steps:
      - name: from_kernel
        ask: How many can a kernel call, with a plain call?
        answer: device + both
        working: "Those that have __device__: {device} + {both} = {from_kernel}."
      - name: from_host
        ask: How many can the host call, with a plain call?
        answer: plain + both
        working: "No qualifier means host: {plain} + {both} = {from_host}. A kernel needs a launch."
    examples:
      - {plain: 1, device: 1, both: 1, kernels: 1, from_kernel: 2, from_host: 2}
