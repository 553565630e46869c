format: 1
title: Double it
summary: Double each element.
kernel: twice
grid: ceil_div(n, 4)
block: 4
params:
  - {name: in, type: float, size: n, role: in}
  - {name: out, type: float, size: n, role: out}
  - {name: n, type: int}
cases:
  - {name: exact, n: 12}
  - {name: it's ragged, n: 10}
hints: [The first nudge., The second nudge.]
quiz:
  - text: "Blocks of 4 cover {n} elements."
    given: {n: {random: [5, 5000]}}
    steps:
      - {name: blocks, ask: "How many blocks?", answer: "ceil_div(n, 4)", working: "Round {n} / 4 up."}
      - {name: idle, ask: "How many idle?", answer: blocks * 4 - n, working: "{blocks * 4} - {n}."}
    examples:
      - {n: 10, blocks: 3, idle: 2}
