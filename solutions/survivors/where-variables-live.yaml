format: 1
harmless:
  - because: >-
      The grader sets four coefficients. Constant memory starts as zeros, so the fifth term adds
      nothing.
    mutants:
      - 'constexpr int kTerms = {4 => 5};'
