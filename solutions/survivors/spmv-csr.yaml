format: 1
harmless:
  - because: warp_sum gives every lane the same sum, so any lanes may store it.
    mutants:
      - 'spmv: if ({lane == 0 => true}) y[row] = sum;'
      - 'spmv: if (lane {== => !=} 0) y[row] = sum;'
      - 'spmv: if (lane == {0 => 1}) y[row] = sum;'
