format: 1
harmless:
  - because: >-
      The scan works with any block size, and larger blocks need fewer totals than there is room
      for.
    mutants:
      - 'constexpr int kBlock = {256 => 257};'
  - because: In the extra round no thread has one that far before it, so nothing is added.
    mutants:
      - 'block_scan: for (int distance = 1; distance {< => <=} kBlock; distance *= 2) {'
  - because: >-
      Threads past the end come after every real element, so they change only the last total or the
      last carry, which nothing uses.
    mutants:
      - 'scan_blocks: int total = block_scan(i < n ? in[i] : {0 => 1});'
      - 'scan_totals: int total = block_scan(i < count ? totals[i] : {0 => 1});'
  - because: >-
      Whichever threads clear carry, all store the same 0, and a barrier comes before the first
      read.
    mutants:
      - 'scan_totals: if ({threadIdx.x == 0 => true}) carry = 0;'
      - 'scan_totals: if (threadIdx.x {== => !=} 0) carry = 0;'
      - 'scan_totals: if (threadIdx.x == {0 => 1}) carry = 0;'
  - because: In the extra round every thread is past the end, so no total is loaded or stored.
    mutants:
      - 'scan_totals: for (int start = 0; start {< => <=} count; start += kBlock) {'
