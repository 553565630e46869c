#!/usr/bin/env bash
# How fast the verdict arrives, as ratios measured in one run: see docs/speed.md.
#   grader/bench/speed.sh [PART...]     GRADER names another build than build/grader.
set -euo pipefail
export LC_ALL=C
here=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
root=$(dirname -- "$(dirname -- "$here")")
grader=${GRADER:-$root/build/grader}
nvcc=${WORKBOOK_NVCC:-$(command -v nvcc || echo "$root/.cuda/bin/nvcc")}
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
export WORKBOOK_CACHE=$scratch/cache WORKBOOK_COURSE=$root
cd "$here/workloads"

calculate() { awk "BEGIN { printf \"%.4g\", $1 }"; }

median() { printf '%s\n' "$@" | sort -g | sed -n "$(($# / 2 + 1))p"; }

# measure RUNS STATUS COMMAND...: sets the median seconds, and fails on another exit status.
measure() {
  local runs=$1 wanted=$2 began status times=()
  shift 2
  for ((run = 0; run < runs; ++run)); do
    began=$EPOCHREALTIME status=0
    "$@" >"$scratch/output" 2>&1 || status=$?
    times+=("$(calculate "$EPOCHREALTIME - $began")")
    ((status == wanted)) || { cat "$scratch/output" && echo "failed: $*" && exit 1; }
  done
  seconds=$(median "${times[@]}")
}

on_one_core() { /usr/bin/time -f %M -o "$scratch/memory" taskset -c 0 "$@"; }
megabytes() { echo $(($(tail -n 1 "$scratch/memory") / 1024)); }
row() { printf '%-44s %9s s   %s\n' "$1" "$seconds" "${2:-}"; }

bench_run() {
  local name=$1 plain=$2 peer='' part=$3
  if [[ $part == oclgrind ]]; then
    measure 1 0 on_one_core oclgrind-kernel --build-options -O3 --data-races --uninitialized \
      --num-threads 1 "$name.sim"
    row "Oclgrind, $name" "$(megabytes) MB"
    peer=$seconds
  fi
  measure 1 0 "$grader" run "$name.cu"
  measure 9 0 on_one_core "$grader" run "$name.cu"
  row "run $name.cu" "$(megabytes) MB, $(calculate "$seconds / $plain")x a plain loop${peer:+, $(
    calculate "$peer / $seconds")x faster than Oclgrind}"
}

check_edited() {
  { cat "$2" && echo "int edit_$RANDOM$RANDOM;"; } >"$scratch/edited.cu"
  "$grader" check "$1" --file "$scratch/edited.cu"
}

# beside_nvcc LABEL STATUS COMMAND...: the two take turns, since a machine's speed drifts.
beside_nvcc() {
  local label=$1 wanted=$2 round times=() ratios=()
  shift 2
  for ((round = 0; round < ${rounds:-5}; ++round)); do
    measure 1 0 "$nvcc" -arch=sm_75 "$scratch/bare.cu" -o "$scratch/bare"
    build=$seconds
    measure 1 "$wanted" "$@"
    times+=("$seconds") ratios+=("$(calculate "$seconds / $build")")
  done
  seconds=$(median "${times[@]}")
  row "$label" "$(median "${ratios[@]}")x nvcc"
}

beside_last_nvcc() {
  measure 5 0 "${@:2}"
  row "$1" "$(calculate "$seconds / $build")x nvcc"
}

bench_check() {
  local solution id
  for solution in "$root"/solutions/[a-i]-*.cu "$root/solutions/tiled-matmul.cu"; do
    id=$(basename -- "$solution" .cu)
    measure 1 0 "$grader" check "$id" --solutions
    beside_nvcc "check $id, just edited" 0 check_edited "$id" "$solution"
    beside_last_nvcc "check $id, unchanged" "$grader" check "$id" --solutions
  done
  beside_last_nvcc list "$grader" list
  beside_nvcc "check of an endless kernel, just edited" 1 check_edited h endless.cu
  grep -q 'still running' "$scratch/output"
  seconds=$build
  row "nvcc, a kernel and an empty main"
}

# From the installed wheel to a verdict, with nothing in the cache.
bench_wheel() {
  "$root/scripts/build-wheel" "$scratch" >"$scratch/output" 2>&1 || { cat "$scratch/output" && exit 1; }
  python3 -m venv "$scratch/env"
  "$scratch/env/bin/pip" install --quiet "$scratch"/*.whl
  first_verdict() (
    cd "$(mktemp -d "$scratch/home.XXXXXX")"
    unset WORKBOOK_COURSE WORKBOOK_NVCC
    export WORKBOOK_CACHE=$PWD/cache
    "$scratch/env/bin/grader" init workbook && cp workbook/{solutions/a-clean-divide.cu,exercises} &&
      workbook/grade check a
  )
  beside_nvcc "init and a first check, from the wheel" 0 first_verdict
}

# bench_growth WHAT THREADS LAUNCHES MORE_THREADS MORE_LAUNCHES
bench_growth() {
  local round small small_memory ratios=()
  measure 1 0 "$grader" run launches.cu -- 1024 1
  for ((round = 0; round < 5; ++round)); do
    measure 3 0 on_one_core "$grader" run launches.cu -- "$2" "$3"
    small=$seconds small_memory=$(megabytes)
    measure 1 0 on_one_core "$grader" run launches.cu -- "$4" "$5"
    ratios+=("$(calculate "$seconds / $small")")
  done
  row "ten times the $1" "$(median "${ratios[@]}")x the time, $small_memory to $(megabytes) MB"
}

bench_barriers() {
  local names=(__syncthreads "a named barrier" "a named barrier for each half of a block"
    "__syncwarp too" "__threadfence too") kind round usual ratios
  measure 1 0 "$grader" run barriers.cu -- 0
  for kind in 1 2 3 4; do
    ratios=()
    for ((round = 0; round < 7; ++round)); do
      measure 1 0 on_one_core "$grader" run barriers.cu -- 0
      usual=$seconds
      measure 1 0 on_one_core "$grader" run barriers.cu -- "$kind"
      ratios+=("$(calculate "$seconds / $usual")")
    done
    row "${names[kind]}" "$(median "${ratios[@]}")x ${names[0]}"
  done
}

# A 1024³ product by three model answers, on all cores. They take turns.
bench_matmuls() {
  local round usual id ratios
  local -A flags=([copy-pipeline]="-arch=sm_80 -DENTRY=pipelined_matmul"
    [hopper-matmul]="-arch=sm_90a -DENTRY=hopper_matmul")
  product() {
    local own
    read -ra own <<<"${flags[$1]:-}"
    measure 1 0 "$grader" run "${own[@]}" -I "$root/cells/include" \
      "-DANSWER=\"$root/solutions/$1.cu\"" model_matmul.cu
  }
  product register-tiled-matmul
  for id in copy-pipeline hopper-matmul; do
    product "$id"
    ratios=()
    for ((round = 0; round < 7; ++round)); do
      product register-tiled-matmul
      usual=$seconds
      product "$id"
      ratios+=("$(calculate "$seconds / $usual")")
    done
    row "$id" "$(median "${ratios[@]}")x register-tiled-matmul"
  done
}

# Whole programs on all cores, beside the grader that EARLIER names. The two take turns.
bench_programs() {
  local program round before ratios times product=1 count=0
  for program in "$root"/grader/tests/profile/programs/samples/*.cu; do
    measure 1 0 "${EARLIER:?name the grader to compare with}" run "$program"
    measure 1 0 "$grader" run "$program"
    ratios=() times=()
    for ((round = 0; round < 3; ++round)); do
      measure 1 0 "$EARLIER" run "$program"
      before=$seconds
      measure 1 0 /usr/bin/time -f %M -o "$scratch/memory" "$grader" run "$program"
      times+=("$seconds") ratios+=("$(calculate "$before / $seconds")")
    done
    seconds=$(median "${times[@]}")
    row "${program##*/}" "$(megabytes) MB, $(median "${ratios[@]}")x as fast"
    product=$(calculate "$product * $(median "${ratios[@]}")") count=$((count + 1))
  done
  echo "geometric mean: $(calculate "$product ^ (1 / $count)")x as fast"
}

# A fresh clone's first verdict, beside the first release's.
bench_clone() {
  local commit first
  for commit in dc1b4db HEAD; do
    git clone --quiet "$root" "$scratch/$commit"
    git -C "$scratch/$commit" checkout --quiet "$commit"
    measure 1 0 env -u WORKBOOK_COURSE "$scratch/$commit/grade" check a --solutions
    first=${first:-$seconds}
    row "a fresh clone of $commit" "$(calculate "$seconds / $first")x the first release"
  done
  measure 1 0 "$scratch/HEAD/scripts/build" grader
  row "the rest of the grader" "$(calculate "$seconds / $first")x the first release"
}

# The model answer of every cell, and then every right answer among the tests.
bench_cells() {
  local answer id samples
  mapfile -t samples < <(grep -l -r '^// expect: pass' "$root/grader/tests/answers/data" | sort)
  for answer in "$root"/solutions/*.cu "${samples[@]}"; do
    id=$(basename -- "$answer" .cu)
    [[ $answer == "$root"/solutions/* ]] || id=$(basename -- "$(dirname -- "$answer")")
    measure 1 0 "$grader" check "$id" --solutions
    rounds=1 beside_nvcc "${answer#"$root"/}" 0 check_edited "$id" "$answer"
  done
}

{ cat "$root/solutions/a-clean-divide.cu" && echo 'int main() {}'; } >"$scratch/bare.cu"
(($# > 0)) || set -- oclgrind check barriers matmuls growth
for part in "$@"; do
  case $part in
    oclgrind | run)
      g++ -O2 plain_loops.cpp -o "$scratch/plain"
      read -r plain_matmul plain_vecadd < <("$scratch/plain")
      bench_run matmul "$plain_matmul" "$part"
      bench_run vecadd "$plain_vecadd" "$part"
      ;;
    check) bench_check ;;
    wheel) bench_wheel ;;
    clone) bench_clone ;;
    cells) bench_cells ;;
    programs) bench_programs ;;
    barriers) bench_barriers ;;
    matmuls) bench_matmuls ;;
    growth)
      bench_growth threads 4096000 1 40960000 1
      bench_growth launches 1024 2000 1024 20000
      ;;
    *) echo "usage: speed.sh [oclgrind | run | check | wheel | clone | cells | programs | barriers | matmuls | growth]..." >&2 && exit 2 ;;
  esac
done
