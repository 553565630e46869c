format: 1
title: A tiny course
tracks:
  - name: Basics
    cells: [a-double, b-shift]
assignments:
  - name: second
    cells: {b-shift: 25}
