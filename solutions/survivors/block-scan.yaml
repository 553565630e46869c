format: 1
harmless:
  - because: In the extra round no thread has one that far before it, so nothing is added.
    mutants:
      - 'block_scan: for (int distance = 1; distance {< => <=} kBlock; distance *= 2) {'
  - because: >-
      Threads past the end come after every real element, so what they bring reaches no stored sum.
    mutants:
      - 'scan_blocks: int total = block_scan(i < n ? in[i] : {0 => 1});'
