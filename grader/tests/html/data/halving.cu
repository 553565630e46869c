__global__ void halve(int* out) {
  __shared__ int part[8];
  int t = threadIdx.x;
  part[t] = t + 1;
  __syncthreads();
  for (int half = 4; half > 0; half /= 2) {
    if (t < half) part[t] += part[t + half];
    __syncthreads();
  }
  int total = part[0];
  if (t == 0) out[total] = total;  // </script><img src=x>
}

int main() {
  int* out;
  cudaMalloc(&out, sizeof(int));
  halve<<<1, 8>>>(out);
  cudaDeviceSynchronize();
  cudaFree(out);
}
