// Four floats at a time: c = a + b, with 16-byte loads and stores.

__global__ void add_float4(const float* a, const float* b, float* c, int n) {
  int group = blockIdx.x * blockDim.x + threadIdx.x;
  if (group < n / 4) {
    float4 left = reinterpret_cast<const float4*>(a)[group];
    float4 right = reinterpret_cast<const float4*>(b)[group];
    reinterpret_cast<float4*>(c)[group] =
        make_float4(left.x + right.x, left.y + right.y, left.z + right.z, left.w + right.w);
  } else {
    // Up to three elements follow the last whole group. Later threads find none.
    for (int i = 4 * group; i < n; ++i) c[i] = a[i] + b[i];
  }
}
