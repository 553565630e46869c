// Two-dimensional blocks, a template, and a stream of its own.
template <typename T>
__global__ void scale(const T* __restrict__ in, T* __restrict__ out, T factor, size_t n) {
  size_t i = (size_t{blockIdx.x} * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * factor;
}

void launch_scale(const float* in, float* out, const float factor, const int n) {
  if (n < 1) return;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  scale<float><<<(n + 1023) / 1024, dim3(32, 32), 0, stream>>>(in, out, factor, n);
  cudaStreamSynchronize(stream);
  cudaStreamDestroy(stream);
}
