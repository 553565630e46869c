# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: "Find the bug: a race in shared memory"
summary: A kernel has a barrier in every round, and still races.
points: 10
bug: race

kernel: smooth_rings
grid: rings
block: ring_size
params:
  - {name: in, type: float, size: rings * ring_size, role: in}
  - {name: out, type: float, size: rings * ring_size, role: out}
  - {name: rounds, type: int}

ranges:
  rings: [1, 1100]
  ring_size: [1, 256]
  rounds: [0, 300]
  in: [-1e6, 1e6]

cases:
  - {name: ring of four, rings: 1, ring_size: 4, rounds: 1, in: [8, 0, 4, 2]}
  - {name: ring of one, rings: 1, ring_size: 1, rounds: 2}
  - {name: no rounds, rings: 2, ring_size: 32, rounds: 0}
  - {name: one warp, rings: 2, ring_size: 32, rounds: 4}
  - {name: two warps, rings: 1, ring_size: 64, rounds: 3}
  - {name: largest rings, rings: 3, ring_size: 256, rounds: 8}
  - name: any size
    rings: {random: [2, 8]}
    ring_size: {random: [33, 256]}
    rounds: {random: [2, 9]}
  - {name: many rounds, rings: 1, ring_size: 255, rounds: 300}
  - {name: many rings, rings: 1100, ring_size: 61, rounds: 1, in: {random: [-1e6, 1e6]}}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    ring_size: {sweep: [2, 3, 31, 32, 33, 34, 63, 64, 65, 66, 127, 128, 129, 130]}
    rings: 3
    rounds: 3
    weight: 0.1
  - name: rounds near an edge
    rounds: {sweep: [1, 2, 5, 6, 7, 31, 32, 33, 34]}
    rings: 1
    ring_size: 40
    weight: 0.1
  - {name: all zeros, rings: 2, ring_size: 70, rounds: 2, in: {value: 0}, weight: 0.25}
  - {name: all the same, rings: 2, ring_size: 70, rounds: 2, in: {value: 3}, weight: 0.25}
  - {name: zeros and ties, rings: 2, ring_size: 70, rounds: 2, in: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all negative, rings: 2, ring_size: 70, rounds: 2, in: {random: [-9, -1]}, weight: 0.25}
  - name: tiny beside large
    rings: 2
    ring_size: 70
    rounds: 2
    in: {random: [-1e-15, 1e-15], plant: [{at: 3, value: 1e6, every: 7}]}
    weight: 0.25

rules:
  - measure: global_reads
    at_most: 2 * threads
    message: Keep the ring in shared memory, and load each value from global memory once.
  - when: ring_size >= 32
    measure: shared_load_requests
    counts: load requests to shared memory
    at_most: 6 * warps * (rounds + 1)
    message: Keep the work parallel. In each round, every thread updates its own place.
  - elements_per_thread: 1
    message: Keep the work parallel. Every thread writes its own element.

traps:
  # No barrier is left inside the loop.
  - finding: race
    when: rounds >= 2 && ring_size > 32 && barriers <= blocks
    advice: >-
      The rounds have no __syncthreads(). A ring of {ring_size} spans several warps, which neither
      __syncwarp() nor a fence holds together. The block must meet after it reads, and after it writes.

hints:
  - Pick one place of the ring. In one round, which thread writes it, and which threads read it?
  - >-
    The barrier keeps one round apart from the next. Inside a round, what keeps your neighbour's
    write after your read?
  - >-
    Split the update in two. Read the new value into a plain variable, call `__syncthreads()`, and
    only then store it. Keep the barrier that is already there.

quiz:
  - text: >-
      Two neighbouring places hold {mine} and {next}. In one round, a thread sets the first to the
      mean of the two, while another sets the second to {changed}.
    given:
      halves: {random: [1, 20]}
      mine: 2 * halves
      next: {one_of: [0, 2, 4, 6]}
      changed: {one_of: [10, 12, 14, 16]}
    steps:
      - name: early
        ask: What does the first thread store if it reads before the other writes?
        answer: (mine + next) / 2
        working: "({mine} + {next}) / 2 = {early}."
      - name: late
        ask: And if it reads after?
        answer: (mine + changed) / 2
        working: "({mine} + {changed}) / 2 = {late}. Two possible results make a race."
    examples:
      - {halves: 4, mine: 8, next: 0, changed: 2, early: 4, late: 5}
