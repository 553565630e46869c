# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: "Find the bug: memory that happens to be zero"
summary: A count is right the first time that it runs, and wrong after that.
points: 10
bug: uninitialized

host: count_votes
params:
  - {name: votes, type: int, size: n, role: in, random: [0, candidates - 1]}
  - {name: totals, type: int, size: candidates, role: out, memory: host}
  - {name: n, type: int}
  - {name: candidates, type: int}

ranges:
  n: [0, 263001]
  candidates: [1, 10000]
  votes: [0, candidates - 1]

cases:
  - {name: worked example, n: 5, candidates: 3, votes: [0, 2, 0, 0, 1]}
  - {name: no votes, n: 0, candidates: 3}
  - {name: one candidate, n: 1, candidates: 1}
  - {name: two blocks, n: 300, candidates: 4}
  - {name: more candidates than threads, n: 40, candidates: 1500}
  - {name: any size, n: {random: [600, 10000]}, candidates: {random: [2, 100]}}
  - {name: no votes for many candidates, n: 0, candidates: 1100}
  - name: most candidates
    n: 3000
    candidates: 10000
    votes: {random: [0, 9999], plant: [{at: 0, value: 9999}]}
  - {name: totals past 16 bits, n: 263001, candidates: 3}
  # Edge sizes and special values. They are many, so each weighs little.
  - {name: near an edge, n: {sweep: [31, 32, 33, 34, 1023, 1024, 1025, 1026]}, candidates: 5, weight: 0.1}
  - name: candidates near an edge
    candidates: {sweep: [2, 32, 33, 255, 256, 257, 258, 1025]}
    n: 300
    votes: {random: [0, candidates - 1], plant: [{at: 0, value: candidates - 1}]}
    weight: 0.1
  - {name: all for one, winner: {sweep: [0, 6]}, n: 300, candidates: 7, votes: {value: winner}, weight: 0.1}

rules:
  - measure: votes.reads
    at_least: n
    message: Keep counting on the GPU, with a thread for every vote.
  - measure: votes.thread_reads
    at_most: 2 * ceil_div(n, 8192)
    message: Keep the work parallel, with a thread for every vote.
  - measure: leaked_allocations
    at_most: 0
    message: Free everything that you allocate, on every path out of the function.
  - computed_by: kernels
    when: n <= 20000
    message: Compute the totals on the GPU, with a kernel.

traps:
  - finding: race
    says: [writes it, another block, atomically]
    when: launches == 1
    advice: >-
      One block may already be counting while another still clears the totals. Clear them before the
      launch, with cudaMemset or a kernel of its own.

hints:
  - "`atomicAdd` reads the counter before it writes. Which line gave the counter its first value?"
  - >-
    Set the counters to zero before the kernel starts, also when there are no votes. Doing it inside
    `tally` is too late: another block may already have counted.
  - After `cudaMalloc`, call `cudaMemset(device_totals, 0, bytes)`.

quiz:
  - text: >-
      A function allocates a counter, adds {votes} to it without clearing it, and frees it. The
      memory is zero at first, and every call gets the same memory again.
    given: {votes: {random: [2, 40]}, call: {random: [2, 6]}}
    steps:
      - name: first
        ask: What does the first call report?
        answer: votes
        working: "0 + {votes} = {first}, which is right by luck."
      - name: later
        ask: "What does call number {call} report?"
        answer: call * votes
        working: "It starts from the {(call - 1) * votes} that was left there, and reports {later}."
    examples:
      - {votes: 3, call: 2, first: 3, later: 6}
