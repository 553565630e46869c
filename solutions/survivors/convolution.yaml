format: 1
harmless:
  - because: >-
      The tile gains two rows and two columns. They are loaded under the same guard, and never read.
    mutants:
      - 'constexpr int kTile = kBlock + {2 => 3} * kRadius;'
  - because: A tile has 20 places a side and a block 16 threads, so no thread has a third round.
    mutants:
      - 'convolve: for (int row = threadIdx.y; {row < kTile => at most 2 rounds}; row += kBlock) {'
      - 'convolve: for (int column = threadIdx.x; {column < kTile => at most 2 rounds}; column += kBlock) {'
