#!/usr/bin/env bash
# Gradescope runs this once, with a network, as it builds the autograder's image.
set -euo pipefail
here=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
bash "$here/grader/launch" list --course "$here/course"
bash "$here/self-test/run" "$here/grader/launch"
