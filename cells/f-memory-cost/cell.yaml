# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: The cost of memory
summary: Sum a sliding window, and load each input from global memory only about once.
points: 10

kernel: window_sum
grid: ceil_div(n, 256)
block: 256
shared_bytes: 4096
params:
  # With this step a block's running sum is exact, so a difference of two such sums passes too.
  - {name: in, type: float, size: n + 7, role: in, step: 1 / 65536}
  - {name: out, type: float, size: n, role: out}
  - {name: n, type: int}

ranges:
  n: [0, 263001]
  in: [-10000, 10000]

# Where loads are counted, the last block is nearly full or one of many, so that a kernel which
# clamps its indices, and so always loads a whole tile, fits the slack.
cases:
  - {name: empty, n: 0}
  - {name: one element, n: 1}
  - {name: one full block, n: 256}
  - {name: ragged, n: 1000}
  - {name: exact multiple, n: 1024}
  - {name: last block shorter than the halo, n: 515}
  - {name: input ends inside the halo, n: 1277}
  - {name: any size, n: {random: [3000, 20000]}}
  - {name: large values, n: 2047, in: {random: [-10000, 10000], step: 1}}
  - {name: more than 1024 blocks, n: 263001}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    n: {sweep: [2, 3, 7, 8, 9, 10, 31, 32, 33, 34, 63, 64, 65, 66, 127, 128, 129, 130, 248, 249, 250, 255, 257, 258, 511, 512, 513, 514]}
    weight: 0.1
  - {name: all zeros, n: 300, in: {value: 0}, weight: 0.25}
  - {name: all the same, n: 300, in: {value: 3}, weight: 0.25}
  - {name: zeros and ties, n: 300, in: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all negative, n: 300, in: {random: [-9, -1], step: 1 / 256}, weight: 0.25}
  - {name: tiny values, n: 300, in: {random: [-1 * 2^-50, 2^-50], step: 2^-60}, weight: 0.25}

rules:
  - when: n >= 1024
    measure: global_reads
    at_most: 1.25 * n
    message: >-
      Load each input from global memory about once. Copy the block's inputs to shared memory, and
      add them up from there.
  - when: n >= 1024
    measure: shared_reads
    at_least: n
    message: Read the window from a tile in shared memory.
  - writers_per_element: 1
    message: Give each output to exactly one thread.
  - elements_per_thread: 1
    message: There is a thread for every output. Let each thread write only its own.

traps:
  - finding: uninitialized
    when: finding.index >= 256 && shared_writes >= n && shared_writes <= min(threads, n + 7)
    advice: >-
      The tile gets one input from each thread, and no halo. The last windows of a block reach 7
      places past its own 256, so some threads must load a second input.
  - finding: uninitialized
    when: n < 256 && finding.index >= n && shared_writes == n
    advice: >-
      The tile gets {n} of the {n + 7} inputs that the windows need. A thread with no output may
      still have an input to load, so guard the load with n + 7, and leave only after the barrier.

show:
  - when: n >= 1024
    text: >-
      {(300 * global_load_elements + 5 * shared_load_elements) / n:.0f} cycles an output, against
      2400 with all 8 reads from global memory (a teaching model: 300 cycles a global load, 5 a
      shared one)

hints:
  - >-
    A block writes 256 outputs. How many different inputs does it need for them? Look at the window
    of its last thread.
  - >-
    The tile has 256 + 7 places. Every thread fills one, and the first 7 threads fill one more. `in`
    has n + 7 elements, so a thread with no output may still have an input to load.
  - >-
    Set `tile[t] = in[i]` if `i < n + 7`. If `t < 7`, also set `tile[t + 256] = in[i + 256]`, with
    the same kind of guard. Call `__syncthreads()`. Only then test `i < n`, and add up `tile[t]` to
    `tile[t + 7]`.

quiz:
  - text: >-
      A value is read {reads} times. In our teaching model, a read costs {slow} cycles from global
      memory and {fast} from shared memory.
    given:
      reads: {random: [3, 16]}
      slow: {one_of: [200, 300, 400, 500]}
      fast: {one_of: [4, 5, 10, 20]}
    steps:
      - name: direct
        ask: How many cycles is that, all from global memory?
        answer: reads * slow
        working: "{reads} × {slow} = {direct}."
      - name: tiled
        ask: How many, if it is first copied to shared memory?
        answer: slow + reads * fast
        working: "One slow read, then {reads} fast ones: {slow} + {reads} × {fast} = {tiled}."
      - name: speedup
        ask: How many times faster is that?
        answer: direct / tiled
        within: 0.05
        working: "{direct} / {tiled} = {speedup:.2f}."
      - name: break_even
        answer: slow / (slow - fast)
        within: 0.0005
        working: "Both ways cost the same at {slow} / ({slow} - {fast}) = {break_even:.3f} reads."
      - name: pays_from
        ask: From how many reads does the copy pay?
        answer: floor(break_even) + 1
        working: "The next whole number is {pays_from}."
    examples:
      - reads: 8
        slow: 300
        fast: 5
        direct: 2400
        tiled: 340
        speedup: 7.06
        break_even: 1.017
        pays_from: 2

bench: {case: {n: 2^24}, bytes: 8 * n, ceiling: copy}
