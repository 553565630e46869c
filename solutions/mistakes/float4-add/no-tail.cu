// Draws: wrong-output "one float at a time"
__global__ void add_float4(const float* a, const float* b, float* c, int n) {
  int group = blockIdx.x * blockDim.x + threadIdx.x;
  if (group < n / 4) {
    float4 left = reinterpret_cast<const float4*>(a)[group];
    float4 right = reinterpret_cast<const float4*>(b)[group];
    reinterpret_cast<float4*>(c)[group] =
        make_float4(left.x + right.x, left.y + right.y, left.z + right.z, left.w + right.w);
  }
}
