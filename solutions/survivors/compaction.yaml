format: 1
harmless:
  - because: This scan adds 256 flags of 0 or 1, so every sum fits in 16 bits.
    mutants:
      - 'block_scan: __device__ int block_scan({int => short} value) {'
      - 'block_scan: __device__ int block_scan({int => unsigned short} value) {'
      - 'block_scan: __shared__ {int => short} sums[kBlock];'
      - 'block_scan: __shared__ {int => unsigned short} sums[kBlock];'
  - because: In the extra round no thread has one that far before it, so nothing is added.
    mutants:
      - 'block_scan: for (int distance = 1; distance {< => <=} kBlock; distance *= 2) {'
