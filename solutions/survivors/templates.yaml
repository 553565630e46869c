format: 1
harmless:
  - because: >-
      The task allows any launch bounds up to 256, and the blocks follow from the same constant.
    mutants:
      - 'constexpr int kBlockSize = {256 => 255};'
  - because: For some n there is a spare block. The guard keeps it idle, and this task allows that.
    mutants:
      - 'launch_shift: int blocks = (n + kBlockSize {- => +} 1) / kBlockSize;'
      - 'launch_shift: int blocks = (n + kBlockSize - {1 => 0}) / kBlockSize;'
