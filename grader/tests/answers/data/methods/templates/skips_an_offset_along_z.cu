// expect: wrong-output
// Tests only x and y of the offset for zero.
__device__ void add_to(float& v, float a) { v += a; }

__device__ void add_to(float3& v, float3 a) {
  v.x += a.x;
  v.y += a.y;
  v.z += a.z;
}

template <class T>
__global__ void __launch_bounds__(256) shift(T* v, T a, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) add_to(v[i], a);
}

void launch_shift(float* h, float rise, float3* p, float3 o, int n) {
  if (!n) return;
  shift<<<(n + 255) / 256, 256>>>(h, rise, n);
  if (o.x != 0 || o.y != 0) shift<<<(n + 255) / 256, 256>>>(p, o, n);
}
