format: 1
harmless:
  - because: >-
      When k is a multiple of 16 there is one more step, whose tiles hold only zeros and take no
      loads.
    mutants:
      - 'tiled_matmul: for (int start = 0; start {< => <=} k; start += kTile) {'
  - because: >-
      A place past k is multiplied by a 0 in the other tile. A place past m or n goes only into sums
      that are never stored.
    mutants:
      - 'tiled_matmul: tile_a[ty][tx] = (row < m && a_column < k) ? a[row * k + a_column] : {0.0f => 1.0f};'
      - 'tiled_matmul: tile_b[ty][tx] = (b_row < k && column < n) ? b[b_row * n + column] : {0.0f => 1.0f};'
