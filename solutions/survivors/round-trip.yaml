format: 1
harmless:
  - because: The block size is free, and the number of blocks follows from it.
    mutants:
      - 'constexpr int kBlockSize = {256 => 257};'
      - 'constexpr int kBlockSize = {256 => 255};'
  - because: For some n there is a spare block. The guard keeps it idle, and this task allows that.
    mutants:
      - 'multiply_on_gpu: int blocks = (n + kBlockSize {- => +} 1) / kBlockSize;'
      - 'multiply_on_gpu: int blocks = (n + kBlockSize - {1 => 0}) / kBlockSize;'
  - because: >-
      Within the ranges no CUDA call of this answer fails, so nothing is left to report, and no rule
      asks for the checks.
    mutants:
      - 'check: if ({status == cudaSuccess => true}) return;'
      - 'check: {std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status)) => nothing};'
      - 'check: {std::exit(EXIT_FAILURE) => nothing};'
  - because: Within the ranges the launch never fails, and no rule asks for the check.
    mutants:
      - 'multiply_on_gpu: {check(cudaGetLastError()) => nothing};'
  - because: The cudaMemcpy that follows waits for the kernel too, and returns its faults.
    mutants:
      - 'multiply_on_gpu: {check(cudaDeviceSynchronize()) => nothing};'
