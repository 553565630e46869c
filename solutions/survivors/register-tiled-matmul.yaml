format: 1
harmless:
  - because: >-
      When k is a multiple of 32 there is one more round, whose tiles hold only zeros and take no
      loads.
    mutants:
      - 'register_tiled_matmul: for (int start = 0; start {< => <=} k; start += kDepth) {'
