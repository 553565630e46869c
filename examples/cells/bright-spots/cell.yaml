format: 1
title: Bright spots
kernel: bright
grid: [ceil_div(width, 16), ceil_div(height, 16)]
block: [16, 16]
params:
  - {name: image, type: uchar3, size: [width, height], role: in}
  - {name: weights, type: float, size: 3, role: in, file: weights.npy}
  - {name: mask, type: unsigned char, size: [width, height], role: out, mismatches: 0.5%}
  - {name: width, type: int}
  - {name: height, type: int}
cases:
  - {name: sun, image: {file: sun.png}}
  - {name: tiny, image: {file: tiny.ppm}}
  - {name: noise, width: {random: [40, 90]}, height: 33}
