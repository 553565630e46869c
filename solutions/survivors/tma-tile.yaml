format: 1
harmless:
  - because: The box, the tile, the grid and the loop all follow these constants.
    mutants:
      - 'constexpr int kWidth = 64, kHeight = {32 => 33};'
      - 'constexpr int kWidth = 64, kHeight = {32 => 31};'
      - 'constexpr int kThreads = {256 => 257};'
      - 'constexpr int kThreads = {256 => 255};'
  - because: Without interleaving, a tensor map ignores the step of its first dimension.
    mutants:
      - 'image_map: cuuint32_t step[] = {{1 => 2}, 1};'
  - because: Any one thread may start a copy.
    mutants:
      - 'brighten_tiles: if (threadIdx.x == {0 => 1}) {'
      - 'brighten_tiles: if (threadIdx.x == {0 => 1}) { #2'
  - because: The simulator asks for no proxy fence between mbarrier.init and a copy that completes on it.
    mutants:
      - 'brighten_tiles: {fence_proxy_async() => nothing};'
  - because: The width is a multiple of 4, so the quotient is the same.
    mutants:
      - 'brighten: dim3 grid((width + kWidth - {1 => 2}) / kWidth, (height + kHeight - 1) / kHeight);'
  - because: A box that lies wholly outside the image loads zeros, and stores nothing.
    mutants:
      - 'brighten: dim3 grid((width + kWidth {- => +} 1) / kWidth, (height + kHeight - 1) / kHeight);'
      - 'brighten: dim3 grid((width + kWidth - {1 => 0}) / kWidth, (height + kHeight - 1) / kHeight);'
      - 'brighten: dim3 grid((width + kWidth - 1) / kWidth, (height + kHeight {- => +} 1) / kHeight);'
      - 'brighten: dim3 grid((width + kWidth - 1) / kWidth, (height + kHeight - {1 => 0}) / kHeight);'
