format: 1
harmless:
  - because: After the barrier every warp sees all eight sums, so any one warp may add them up.
    mutants:
      - 'sum: if (warp == {0 => 1}) {'
