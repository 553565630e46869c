format: 1
harmless:
  - because: A rank is at most 1023, which fits in 16 bits.
    mutants:
      - 'rank_in_group: {int => short} higher = 0;'
      - 'rank_in_group: {int => unsigned short} higher = 0;'
  - because: >-
      When the last group is full there is a spare block. It has no members, so it reads and writes
      nothing, and no rule forbids it.
    mutants:
      - 'launch_rank: int blocks = (n + group_size - {1 => 0}) / group_size;'
