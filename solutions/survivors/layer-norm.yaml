format: 1
harmless:
  - because: warp_sum gives every lane the same sum, so any lanes may store it.
    mutants:
      - 'block_sum: if ({threadIdx.x % kWarpSize == 0 => true}) warp_sums[threadIdx.x / kWarpSize] = value;'
      - 'block_sum: if (threadIdx.x % kWarpSize {== => !=} 0) warp_sums[threadIdx.x / kWarpSize] = value;'
      - 'block_sum: if (threadIdx.x % kWarpSize == {0 => 1}) warp_sums[threadIdx.x / kWarpSize] = value;'
