# The image that info.json names: a compiler, nvcc and the grader, and nothing of the course.
FROM ubuntu:24.04
COPY tests/grader /opt/cuda-workbook-grader
COPY self-test /opt/cuda-workbook-self-test
RUN bash /opt/cuda-workbook-self-test/run /opt/cuda-workbook-grader/launch
