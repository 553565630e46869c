# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Four floats at a time
summary: Add two arrays with 16-byte loads and stores, and finish the ragged tail one by one.
points: 10

kernel: add_float4
grid: ceil_div(n, 4 * 256)
block: 256
params:
  - {name: a, type: float, size: n, role: in}
  - {name: b, type: float, size: n, role: in}
  - {name: c, type: float, size: n, role: out}
  - {name: n, type: int}

ranges:
  n: [0, 1050003]
  a: [-1e6, 1e6]
  b: [-1e6, 1e6]

cases:
  - {name: whole groups, n: 8192}
  - {name: a tail of two, n: 10}
  - {name: ragged, n: {sweep: [4097, 4098, 4099]}}
  - {name: only a tail, n: 3}
  - {name: one group, n: 4}
  - {name: empty, n: 0}
  - {name: any size, n: {random: [4096, 50000]}}
  - {name: one element, n: 1}
  - {name: a tail in the last thread of a block, n: 5119, a: {random: [-1e6, 1e6]}, b: {random: [-1e6, 1e6]}}
  - {name: more than 1024 blocks, n: 1050003}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    n: {sweep: [2, 5, 6, 7, 31, 32, 33, 34, 127, 128, 129, 130, 255, 256, 257, 258, 1023, 1024, 1025, 1026, 2047, 2048, 2049, 2050]}
    weight: 0.1
  - {name: all zeros, n: 303, a: {value: 0}, b: {value: 0}, weight: 0.25}
  - {name: all the same, n: 303, a: {value: 3}, b: {value: 3}, weight: 0.25}
  - {name: zeros and ties, n: 303, a: {random: [-2, 2], step: 1}, b: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all negative, n: 303, a: {random: [-9, -1]}, b: {random: [-9, -1]}, weight: 0.25}
  - name: tiny beside large
    n: 303
    a: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    b: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 11}]}
    weight: 0.25
  - {name: a is zero, n: 303, a: {value: 0}, weight: 0.25}
  - {name: b is zero, n: 303, b: {value: 0}, weight: 0.25}

rules:
  - when: n >= 4096
    measure: global_read_requests
    at_most: 1.25 * 2 * n / 128
    message: Load a and b as float4, so that one request brings 128 floats to a warp.
  - when: n >= 4096
    measure: global_write_requests
    at_most: 1.25 * n / 128
    message: Store each whole group of c as one float4.
  - when: n >= 4096
    measure: global_read_sectors
    at_most: 1.25 * 2 * n / 8
    message: Give neighbouring threads neighbouring groups, so that the loads stay coalesced.
  - writers_per_element: 1
    message: Give each element, in the tail too, to exactly one thread.

traps:
  - finding: wrong-output
    says: never written
    when: mod(n, 4) > 0 && finding.index == n - mod(n, 4) && c.writes == finding.index
    advice: >-
      The whole groups of four are done, but {n} is no multiple of 4. Add what follows the last
      group one float at a time.

show:
  - when: n >= 4096
    text: "{global_load_requests} load requests; a float at a time takes {2 * ceil_div(n, 32)}"

hints:
  - Thread i owns the four elements from 4 * i on. For which threads do all four exist?
  - >-
    `reinterpret_cast<const float4*>(a)[i]` is elements 4 * i to 4 * i + 3 of a. A `float4` has no
    `+`: add its x, y, z and w one by one.
  - >-
    If `i < n / 4`, load two `float4`, and store `make_float4(...)` of their sums. Otherwise loop
    from `4 * i` while the index is below n, one float at a time.

quiz:
  - text: "{n} floats are added in groups of four, one thread for each group."
    given:
      n: {random: [50, 5000]}
    steps:
      - name: groups
        ask: How many whole groups are there?
        answer: div(n, 4)
        working: "{n} / 4, rounded down, is {groups}."
      - name: tail
        ask: How many floats are left for the tail?
        answer: n - 4 * groups
        working: "{n} - 4 × {groups} = {tail}."
      - name: requests
        ask: How many requests load the whole groups of one array?
        answer: ceil_div(groups, 32)
        working: "A warp loads 32 groups at once: {groups} / 32, rounded up, is {requests}."
    examples:
      - {n: 1003, groups: 250, tail: 3, requests: 8}

bench: {case: {n: 2^26 + 3}, bytes: 12 * n, ceiling: copy}
