format: 1
harmless:
  - because: >-
      After the last barrier every thread sees sums[0], so any one thread may add it to the total.
    mutants:
      - 'sum: if (t == {0 => 1}) atomicAdd(total, sums[0]);'
