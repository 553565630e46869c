# A cell that no track lists comes last. An id with no folder here names the stock cell.
format: 1
title: My course
tracks: []
#  - name: First steps
#    cells: [a-clean-divide, b-ragged-tail]
assignments: []
#  - name: week-1
#    cells: {a-clean-divide: 10, b-ragged-tail: 20}
