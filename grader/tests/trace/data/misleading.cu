// Code whose DWARF misleads. The comments are as in styles.cu, for thread 0.
// clang-format off
enum class Mode { off, on };
namespace outer {
enum Side { left, right };
}

__global__ void rounds(int* out, int one) {
  bool ok = true, both = true;
  char c = 1;
  short s = 2;
  int* p = out;
  int dead = 4, kept = one + 1;
  for (int i = 0; i < 2; ++i) {  // {"ok": true, "dead": 4} {"ok": false, "both": null, "dead": null, "c": 5} {"ok": false, "s": -1}
    out[0] = 1;                  // {"ok": true, "both": true} {"ok": false, "both": null, "dead": null, "p": "cells + 1", "kept": 2}
    ok = one < i;
    both = i > 0 && one > 0;
    c = i + 5, s = -i, p = out + i + 1;
    *p = ok + both + c + s;
    if (sizeof(i) == 1) kept += i;
    dead = 9 * i;
  }
  out[0] = kept;  // {"ok": false, "dead": null, "kept": 2, "c": 6}
}

__global__ void branches(int* out, int one) {
  bool big = true;
  int other = one + 1;
  if (one == 1) {
    big = one > 3;
    other = 7 * one;
    out[0] = big;  // {"big": null, "other": null}
  } else {
    out[1] = other;
  }
  bool twice = true; twice = one > 4;
  out[2] = twice;  // {"twice": null}
  int either = one;
  if (one > 0) either = one + 3; else either = 8;
  int* p = out + 1;  // {"either": null, "p": "cells + 1"}
  *p++ = 7;          // {"p": null}
}

__global__ void names(int* a, int* b, int* c, int* d, int* again) {
  enum class Local { no, yes };
  Mode mode = threadIdx.x ? Mode::off : Mode::on;               // {"mode": "on"}
  outer::Side side = threadIdx.x ? outer::left : outer::right;  // {"side": "right"}
  Local local = threadIdx.x ? Local::no : Local::yes;           // {"local": "yes"}
  *a = int(mode) + side + int(local);  // {"a": "buffer_of_line_63 + 0", "b": "buffer_of_line_63_2 + 0"}
  *b = *c = *d = *again = 0;           // {"c": "row + 0", "d": "row#2 + 0", "again": "row + 1"}
}

__global__ void constants(int* out, int one) {
  int negated = -one;  // {"negated": -1}
  out[0] = negated;
  int pair[2] = {one, 2};  // {"pair": [1, 2]}
  out[1] = pair[one];
}

int main() {
  int *cells, *x, *y, *rows[2];
  cudaMalloc(&cells, 64);
  cudaMalloc(&x, 4); cudaMalloc(&y, 4);
  for (int i = 0; i < 2; ++i) {
    int* row;
    cudaMalloc(&row, 8);
    rows[i] = row;
  }
  rounds<<<1, 1>>>(cells, 1);
  branches<<<1, 1>>>(cells, 1);
  names<<<1, 1>>>(x, y, rows[0], rows[1], rows[0] + 1);
  constants<<<1, 1>>>(cells, 1);
  cudaDeviceSynchronize();
}
