# The image that info.json names: a compiler, nvcc and the grader, and nothing of the course.
FROM ubuntu:24.04
COPY tests/grader /opt/cuda-workbook-grader
RUN bash /opt/cuda-workbook-grader/launch --version
