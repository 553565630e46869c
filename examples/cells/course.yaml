format: 1
title: The shapes of labs
tracks:
  - name: Examples
    cells: [row-sums, pooling, bright-spots, any-maximum, pipeline, fast-transpose]
