grade:
  image: ubuntu:24.04
  interruptible: true
  timeout: 45m
  script:
    - bash .autograder/run
  cache:
    key:
      files:
        - .autograder/grader/source/scripts/nvcc-wheels.txt
    paths:
      - .autograder/grader/source/.cuda
    when: always
  artifacts:
    when: always
    reports:
      junit: grades.xml
