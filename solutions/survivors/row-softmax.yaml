format: 1
harmless:
  - because: >-
      In the extra rounds, with a bit of 32 or 64, a lane gets its own value back, which leaves a
      maximum as it is.
    mutants:
      - 'warp_max: for (int bit = kWarpSize {/ => *} 2; bit > 0; bit /= 2) {'
      - 'warp_max: for (int bit = kWarpSize / {2 => 1}; bit > 0; bit /= 2) {'
