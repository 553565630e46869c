// expect: pass
// A loop of atomicCAS that starts from a plain read, as in the CUDA guide.
__global__ void count_passes(const int* s, int mark, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && s[i] >= mark) {
    int old = *count, as;
    do {
      as = old;
      old = atomicCAS(count, as, as + 1);
    } while (old != as);
  }
}
