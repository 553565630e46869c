# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: Scan a whole array
summary: Join the scans of many blocks, with one launch after another.
points: 10

host: scan
params:
  - {name: in, type: int, size: n, role: in}
  - {name: out, type: int, size: n, role: out}
  - {name: totals, type: int, size: "ceil_div(n, 256)", role: scratch}
  - {name: n, type: int}

cases:
  - {name: one element, n: 1, in: [7]}
  - {name: empty, n: 0}
  - {name: around a block, n: {sweep: [256, 257]}}
  - {name: ragged, n: 1000}
  - {name: more totals than a block has threads, n: 66000}
  - {name: any size, n: {random: [1100, 9000]}}

rules:
  - when: n >= 1000
    require: global_store_elements >= n && global_load_requests <= n / 2
    message: >-
      Scan on the GPU, with all threads at work: each block's elements first, and then their totals.
  - when: n >= 1000
    require: global_load_elements <= 6 * n && launches <= 8
    message: Scan all blocks in one launch. A block needs only the totals of the blocks before it.
  - elements_per_thread: 32
    message: Launch more blocks for a longer array, so that no thread has much of it to do.
  - require: leaked_allocations == 0
    message: Free whatever you allocate.
  - avoids: [cub, thrust]
    message: A library would do this well, but here the scan is yours to write.

hints:
  - >-
    After each block has scanned its own part, what is missing from every element of block 2? When
    is it safe to read that?
  - >-
    Write three kernels: scan each block and save its total; scan the totals; add to each block the
    scanned total of the block before it. Launch nothing when n is 0.
  - >-
    Scan the totals with one block, 256 at a time. Keep a shared `carry`, the sum of all earlier
    rounds, and add it to each result. The last thread updates it, between two barriers.

quiz:
  - text: An array of {n} ones is scanned in blocks of {size}.
    given:
      n: {random: [2000, 9000]}
      size: {one_of: [64, 128, 256]}
      block: {random: [1, 6]}
    steps:
      - name: totals
        ask: How many block totals are there?
        answer: ceil_div(n, size)
        working: "{n} / {size}, rounded up, is {totals}."
      - name: offset
        ask: What is added to every element of block {block}?
        answer: block * size
        working: "The totals of the blocks before it: {block} × {size} = {offset}."
    examples:
      - {n: 1000, size: 256, block: 2, totals: 4, offset: 512}
