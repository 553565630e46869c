format: 1
harmless:
  - because: The array has one place to spare.
    mutants:
      - 'constexpr int kLargestRing = {256 => 257};'
