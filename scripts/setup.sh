# shellcheck shell=bash
# What ./grade, ./run-tests and the scripts here share. The caller sets $root to the checkout.
: "${root:?}"

# Its time is when the last good build began, and it holds two paths: the nvcc found then, and the
# real one behind it, in case that was a wrapper.
ready_stamp=$root/build/ready

say() { echo "set-up: $*" >&2; }

fail() {
  say "$@"
  exit 2
}

# Where the grader looks for nvcc, in its order.
nvcc_candidates() {
  if [[ -n ${WORKBOOK_NVCC:-} ]]; then
    echo "$WORKBOOK_NVCC"
    return
  fi
  printf '%s\n' "${CUDACXX:-}" "$root/.cuda/bin/nvcc"
  type -ap nvcc || true
  echo /usr/local/cuda/bin/nvcc
}

# Prints the first nvcc of version 12 or later; fails if there is none.
find_nvcc() {
  local nvcc
  while IFS= read -r nvcc; do
    if [[ $("$nvcc" --version 2>/dev/null) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)); then
      echo "$nvcc"
      return
    fi
  done < <(nvcc_candidates)
  return 1
}

# pip_install ARGUMENT...: into the --target among them. Debian's Python comes without pip, and
# installing that needs root, but a virtual environment has its own.
pip_install() (
  local pip=(python3 -m pip)
  if ! "${pip[@]}" --version &>/dev/null; then
    python3 -c 'import ensurepip' 2>/dev/null || "$root/scripts/install-packages" wheels || exit
    scratch=$(mktemp -d)
    trap 'rm -rf -- "$scratch"' EXIT
    python3 -m venv "$scratch" >&2 || exit
    pip=("$scratch/bin/pip")
  fi
  PIP_ROOT_USER_ACTION=ignore PIP_REQUIRE_VIRTUALENV=0 PIP_USER=0 "${pip[@]}" install --quiet \
    --disable-pip-version-check --no-compile --only-binary :all: "$@" >&2
)

# The grader is built with the system's libraries, which conda's compiler cannot see and conda's
# own copies would displace.
put_conda_last() {
  local folder folders others=() conda=()
  IFS=: read -ra folders <<<"$PATH"
  for folder in "${folders[@]}"; do
    if [[ -d $folder/../conda-meta ]]; then conda+=("$folder"); else others+=("$folder"); fi
  done
  ((${#conda[@]} > 0)) || return 0
  folders=("${others[@]}" "${conda[@]}")
  PATH=$(IFS=: && echo "${folders[*]}")
  [[ ${CXX:-} != *-conda-* ]] || unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH
}

# Runs before every command, so it starts neither CMake nor nvcc. A folder's time shows a file
# that was added or removed.
is_ready() {
  local nvcc real_nvcc
  [[ -x $root/build/grader && -f $ready_stamp ]] || return
  { IFS= read -r nvcc && IFS= read -r real_nvcc; } <"$ready_stamp" || return
  [[ -n ${WORKBOOK_NVCC:-} || (-x $nvcc && -x $real_nvcc && $(nvcc_candidates) == *"$nvcc"*) ]] || return
  [[ -z $(cd "$root" && find grader cmake scripts CMakeLists.txt -path grader/tests -prune -o \
    -newer "$ready_stamp" -print -quit) ]]
}

# The memory that this process may use, in MiB.
allowed_memory() {
  local memory file limit
  memory=$(awk '/^MemAvailable:/ { print int($2 / 1024) }' /proc/meminfo)
  for file in /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes \
    "/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)/memory.max"; do
    limit=$(cat "$file" 2>/dev/null) || continue
    if [[ $limit =~ ^[0-9]+$ ]] && ((limit >> 20 < memory)); then memory=$((limit >> 20)); fi
  done
  echo "$memory"
}

# A job for each core, as far as each can have a GiB.
parallel_jobs() {
  local cores by_memory
  cores=$(nproc)
  by_memory=$(($(allowed_memory) / 1024))
  echo $((by_memory < 1 ? 1 : by_memory < cores ? by_memory : cores))
}
