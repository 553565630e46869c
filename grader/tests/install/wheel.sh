#!/usr/bin/env bash
# wheel.sh [WHEEL]: installs that wheel, or one made from build/, with NVIDIA's from PyPI, and takes
# the tour with it.
set -euo pipefail
here=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
# shellcheck source=grader/tests/install/expect.sh
source "$here/expect.sh"
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
if (($# > 0)); then
  cp -- "$1" "$scratch"
else
  expect 0 'py3-none-manylinux_2_35' "$here/../../../scripts/build-wheel" "$scratch"
fi

cd "$scratch"
python3 -m venv 'my env'
expect 0 '' 'my env/bin/pip' install --no-compile ./*.whl
grader="$scratch/my env/bin/grader"
native=$(echo 'my env'/lib/*/site-packages/cuda_workbook/native)

# This machine has them all, so nothing else would show that one was left behind.
strays=$(ldd "$native"/bin/grader "$native"/lib/cuda-workbook/{*-worker,*-reader,*.so*} |
  grep '=>' | grep -v -E 'native/(bin/\.\./)?lib/cuda-workbook/libraries/|lib(c|m|pthread|stdc\+\+|gcc_s)\.so') || true
[[ -z $strays ]] || { echo "not carried: $strays" && exit 1; }

unset WORKBOOK_NVCC WORKBOOK_COURSE CUDACXX
export WORKBOOK_CACHE=$scratch/cache
expect 0 'my env/lib/.*/nvidia/' "$grader" doctor --print-nvcc
"$here/tour.sh" "$grader"
