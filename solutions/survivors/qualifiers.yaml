format: 1
harmless:
  - because: >-
      The launch has spare threads or blocks, and still covers n. The guard keeps them idle, and
      this task allows that.
    mutants:
      - 'launch_convert: convert<<<(n + {255 => 256}) / 256, 256>>>(celsius, fahrenheit, limit, n);'
      - 'launch_convert: convert<<<(n + 255) / {256 => 255}, 256>>>(celsius, fahrenheit, limit, n);'
      - 'launch_convert: convert<<<(n + 255) / 256, {256 => 257}>>>(celsius, fahrenheit, limit, n);'
