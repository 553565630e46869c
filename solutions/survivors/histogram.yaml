format: 1
harmless:
  - because: >-
      With a step of 1, several threads clear each bin. All store the same 0, and a barrier comes
      before the first count.
    mutants:
      - 'histogram: for (int bin = threadIdx.x; bin < kBins; bin += blockDim.{x => y}) block_bins[bin] = 0;'
