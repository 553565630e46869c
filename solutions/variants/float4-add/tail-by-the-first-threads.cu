// A grid-stride loop over the groups, and a thread for each element of the tail.
__device__ float4 operator+(float4 p, float4 q) {
  return {p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w};
}

__global__ void add_float4(const float* a, const float* b, float* c, int n) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = thread; i < n / 4; i += gridDim.x * blockDim.x) {
    ((float4*)c)[i] = ((const float4*)a)[i] + ((const float4*)b)[i];
  }
  if (thread < n % 4) c[n - 1 - thread] = a[n - 1 - thread] + b[n - 1 - thread];
}
