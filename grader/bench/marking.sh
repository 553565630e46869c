#!/usr/bin/env bash
# grader/bench/marking.sh [COUNT...]: times `mark` on classes of distinct submissions (30 and 300
# by default), from a cold cache, beside bare nvcc making PTX of the same files on the same cores.
# Half of those are compiled before the marking and half after, so that drift slows both sides.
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

# make_class FIRST LAST FOLDER
make_class() {
  local i
  for ((i = $1; i <= $2; i++)); do
    mkdir -p "$3/student-$i"
    { cat "$root/solutions/$cell.cu" && echo "__device__ int student_$i;"; } >"$3/student-$i/$cell.cu"
  done
}

# timed NAME COMMAND...: adds a line of wall, user and system seconds to $run/NAME.times.
timed() {
  local LC_ALL=C TIMEFORMAT='%R %U %S'
  { time "${@:2}" 2>&3; } 3>&2 2>>"$run/$1.times"
}

# compile_students FIRST LAST
compile_students() {
  seq -f "$run/class/student-%g/$cell.cu" "$1" "$2" | tr '\n' '\0' |
    xargs -0 -P "$jobs" -I{} "$nvcc" -arch=compute_75 -lineinfo -ptx {} -o {}.ptx
  find "$run/class" -name '*.ptx' -delete
}

# Raises `peak` to the marker's own peak memory in KB. Each job's is apart from it.
mark_class() {
  local name value pid
  WORKBOOK_CACHE=$run/cache "$grader" mark "$1/class" --out "$1/marks" --cells "$cell" \
    --course "$root" --jobs "$jobs" --any-cuda &>"$1/log" &
  pid=$!
  while [[ -e /proc/$pid ]]; do
    while read -r name value _; do
      [[ $name != VmHWM: ]] || ((value < peak)) || peak=$value
    done 2>/dev/null <"/proc/$pid/status" || true
    read -r -t 0.1 -u "$silence" || true
  done
  wait "$pid" || fail "mark failed: $(cat "$1/log")"
}

# Waiting on this starts no process, whose time would count as mark's.
mkfifo "$work/silence"
exec {silence}<>"$work/silence"

echo "$cell, $jobs cores, $("$nvcc" --version | grep -o 'V[0-9.]*$')"
printf '%11s %8s %8s %6s %10s %13s %10s\n' \
  submissions nvcc/s mark/s ratio 'CPU ratio' 'ms a student' 'marker/MB'
for count in "$@"; do
  run=$(mktemp -d -p "$work")
  chmod 755 "$run"
  peak=0
  make_class 1 "$count" "$run/class"
  timed compile compile_students 1 "$((count / 2))"
  timed mark mark_class "$run"
  timed compile compile_students "$((count / 2 + 1))" "$count"
  passed=$(awk -F, 'FNR > 1 && $2 != "" && $2 == $3' "$run/marks/grades.csv" | wc -l)
  ((passed == count)) || fail "only $passed of $count right answers got full marks"
  LC_ALL=C awk -v n="$count" -v peak="$peak" '
    FNR == 1 { side++ }
    { wall[side] += $1; cpu[side] += $2 + $3 }
    END { printf "%11d %8.1f %8.1f %6.2f %10.2f %13.0f %10.1f\n", n, wall[1], wall[2],
            wall[2] / wall[1], cpu[2] / cpu[1], 1000 * wall[2] / n, peak / 1024 }
  ' "$run/compile.times" "$run/mark.times"
done
