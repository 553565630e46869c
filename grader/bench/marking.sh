#!/usr/bin/env bash
# grader/bench/marking.sh [COUNT...]: times `mark` on classes of distinct submissions (30 and 300
# by default), from a cold cache, beside bare nvcc making PTX of the same files on the same cores.
set -euo pipefail
root=$(readlink -f -- "$(dirname -- "${BASH_SOURCE[0]}")/../..")
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"
grader=${GRADER:-$root/build/grader}
cell=${CELL:-a-clean-divide}
nvcc=$(find_nvcc) || fail "there is no nvcc"
jobs=$(nproc)
(($# > 0)) || set -- 30 300
work=$(mktemp -d)
trap 'rm -rf -- "$work"' EXIT
chmod 755 "$work"

make_class() {
  local i
  for ((i = 1; i <= $1; i++)); do
    mkdir -p "$2/student-$i"
    { cat "$root/solutions/$cell.cu" && echo "__device__ int student_$i;"; } >"$2/student-$i/$cell.cu"
  done
}

microseconds() { echo "${EPOCHREALTIME//[.,]/}"; }

# Prints the marker's own peak memory in KB. Each job's is apart from it, and ends with the job.
mark_class() {
  local peak=0 name value pid
  WORKBOOK_CACHE=$1/cache "$grader" mark "$1/class" --out "$1/marks" --cells "$cell" \
    --course "$root" --jobs "$jobs" --any-cuda &>"$1/log" &
  pid=$!
  while [[ -e /proc/$pid ]]; do
    while read -r name value _; do
      [[ $name != VmHWM: ]] || peak=$value
    done 2>/dev/null <"/proc/$pid/status" || true
    sleep 0.1
  done
  wait "$pid" || fail "mark failed: $(cat "$1/log")"
  echo "$peak"
}

echo "$cell, $jobs cores, $("$nvcc" --version | grep -o 'V[0-9.]*$')"
printf '%11s %8s %8s %6s %13s %10s\n' submissions nvcc/s mark/s ratio 'ms a student' 'marker/MB'
for count in "$@"; do
  run=$(mktemp -d -p "$work")
  chmod 755 "$run"
  make_class "$count" "$run/class"
  start=$(microseconds)
  find "$run/class" -name '*.cu' -print0 |
    xargs -0 -P "$jobs" -I{} "$nvcc" -arch=compute_75 -lineinfo -ptx {} -o {}.ptx
  bare=$(($(microseconds) - start))
  find "$run/class" -name '*.ptx' -delete

  start=$(microseconds)
  peak=$(mark_class "$run")
  marked=$(($(microseconds) - start))
  passed=$(awk -F, 'NR > 1 && $2 != "" && $2 == $3' "$run/marks/grades.csv" | wc -l)
  ((passed == count)) || fail "only $passed of $count right answers got full marks"
  awk -v n="$count" -v bare="$bare" -v marked="$marked" -v peak="$peak" 'BEGIN {
    printf "%11d %8.1f %8.1f %6.2f %13.0f %10.1f\n",
      n, bare / 1e6, marked / 1e6, marked / bare, marked / n / 1e3, peak / 1024 }'
done
