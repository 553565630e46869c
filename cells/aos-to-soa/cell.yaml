# yaml-language-server: $schema=../cell.schema.json
format: 1
relaxed_constexpr: false
title: A struct of arrays
summary: Turn an array of structs into one array for each field.
points: 10

kernel: to_arrays
grid: ceil_div(n, 128)
block: 128
structs:
  Particle: {x: float, y: float, z: float, mass: float}
params:
  - {name: particles, type: Particle, size: n, role: in}
  - {name: fields, type: float, size: [n, 4], role: out}
  - {name: n, type: int}

ranges:
  n: [0, 132001]
  particles: [-1e6, 1e6]

cases:
  - {name: three particles, n: 3}
  - {name: one particle, n: 1}
  - {name: empty, n: 0}
  - {name: whole blocks, n: 1024}
  - {name: ragged, n: 1001}
  - {name: any whole warps, n: {one_of: [544, 800, 1568]}}
  - {name: any size, n: {random: [129, 4000]}}
  - {name: more than 1024 blocks, n: 132001, particles: {random: [-1e6, 1e6]}}
  # Edge sizes and special values. They are many, so each weighs little.
  - name: near an edge
    n: {sweep: [2, 4, 6, 31, 32, 33, 34, 63, 64, 65, 66, 127, 128, 129, 130, 255, 256, 257, 258, 511, 512, 513, 514]}
    weight: 0.1
  - {name: all zeros, n: 260, particles: {value: 0}, weight: 0.25}
  - {name: all the same, n: 260, particles: {value: 3}, weight: 0.25}
  - {name: zeros and ties, n: 260, particles: {random: [-2, 2], step: 1}, weight: 0.25}
  - {name: all negative, n: 260, particles: {random: [-9, -1]}, weight: 0.25}
  - {name: tiny values, n: 260, particles: {random: [-1e-15, 1e-15]}, weight: 0.25}
  - {name: tiny beside large, n: 2, particles: [1e6, 1e-15, -1e-15, 1e-30, 1e-15, -1e6, 0, 1e6], weight: 0.25}

rules:
  - when: n >= 512
    measure: global_write_sectors
    at_most: "(mod(n, 32) == 0 ? 1.25 : 2.25) * 4 * n / 8"
    message: Give neighbouring threads neighbouring particles, so that the stores are coalesced.
  - writers_per_element: 1
    message: Give each element of fields to exactly one thread.
  - elements_per_thread: 4
    message: There is a thread for every particle. Let each thread move its own four floats.

traps:
  - as_if: {still_structs: 1}
    advice: >-
      The four fields of each particle still lie side by side. Field f of particle i belongs at f *
      n + i, not at 4 * i + f.

show:
  - when: n >= 512
    text: >-
      {global_load_sectors} sectors to load the structs, {global_store_sectors} to store the arrays

hints:
  - Draw `fields` for three particles. Where does the first y lie? Where does the first z lie?
  - >-
    Each field takes n floats, so field number f starts at `f * n`. Thread i moves particle i, if
    there is one.
  - >-
    Load `Particle p = particles[i]`. Store `p.x` at `i`, `p.y` at `n + i`, `p.z` at `2 * n + i` and
    `p.mass` at `3 * n + i`.

quiz:
  - text: >-
      A struct has {count} floats. Each of the 32 lanes of a warp reads the first field of its own
      struct. A sector has 32 bytes.
    given:
      count: {one_of: [2, 3, 4, 5, 6, 8]}
    steps:
      - name: structs
        ask: How many sectors are fetched from an array of structs?
        answer: 4 * count
        working: >-
          The structs span 32 × {count} × 4 = {128 * count} bytes, which is {structs} sectors.
      - name: arrays
        ask: How many from a struct of arrays?
        answer: 4
        working: The 32 floats lie side by side, in 128 bytes. That is {arrays} sectors.
    examples:
      - {count: 4, structs: 16, arrays: 4}

bench: {case: {n: 2^22}, bytes: 32 * n, ceiling: copy}
