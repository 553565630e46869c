format: 1
harmless:
  - because: >-
      The grader waits for the GPU when the function returns, as the lesson says, so the same lines
      appear.
    mutants:
      - 'launch_roll_call: {cudaDeviceSynchronize() => nothing};'
