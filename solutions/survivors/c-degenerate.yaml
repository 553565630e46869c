format: 1
harmless:
  - because: The block size is free, and the number of blocks follows from it.
    mutants:
      - 'constexpr int kBlockSize = {256 => 257};'
      - 'constexpr int kBlockSize = {256 => 255};'
  - because: For some n there is a spare block. The guard keeps it idle, and this task allows that.
    mutants:
      - 'launch_scale: int blocks = (n + kBlockSize {- => +} 1) / kBlockSize;'
      - 'launch_scale: int blocks = (n + kBlockSize - {1 => 0}) / kBlockSize;'
