# The tracks, in the order in which they are taken. docs/cell-spec.md describes this file.
format: 1
title: CUDA Workbook
cuda: "13.0"
tracks:
  - name: Core
    cells:
      - a-clean-divide
      - b-ragged-tail
      - c-degenerate
      - d-reverse-map
      - e-grid-2d
      - f-memory-cost
      - g-launch-config
      - h-grid-stride
      - i-grid-3d
      - tiled-matmul
