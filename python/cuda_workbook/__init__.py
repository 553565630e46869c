"""The CUDA Workbook for Python: a thin layer over the grader and its JSON."""
