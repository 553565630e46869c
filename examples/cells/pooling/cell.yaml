format: 1
title: Pooling
files: [count.cu, pooling.cuh]
links: [support.cpp]
variables: {batch: 2, channels: 3, height: 6, width: 10}
cases:
  - {name: small}
  - {name: any size, height: 2 * half, half: {random: [5, 20]}}
entries:
  - kernel: pool
    points: 6
    grid: ceil_div(batch * channels * height * width, 4 * 128)
    block: 128
    reference: pooled
    params:
      - {name: x, type: float, size: [width, height, channels, batch], role: in}
      - {name: y, type: float, size: [width / 2, height / 2, channels, batch], role: out}
      - {name: planes, type: int, value: batch * channels}
      - {name: height, type: int}
      - {name: width, type: int}
  - host: count_positive
    points: 4
    returns: int
    reference: counted
    params:
      - {name: x, type: float, size: n, role: in}
      - {name: n, type: int, value: batch * channels * height * width}
