// The block sums by halves, with no shuffles.
constexpr int kBlock = 256;

__device__ float block_sum(float value) {
  __shared__ float sums[kBlock];
  __syncthreads();
  sums[threadIdx.x] = value;
  __syncthreads();
  for (int half = kBlock / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    __syncthreads();
  }
  return sums[0];
}

__global__ void layer_norm(const float* in, const float* scale, const float* shift, float* out,
                           int cols, float epsilon) {
  const float* x = in + blockIdx.x * cols;
  float* y = out + blockIdx.x * cols;

  float sum = 0;
  for (int c = threadIdx.x; c < cols; c += kBlock) sum += x[c];
  float mean = block_sum(sum) / cols;

  float squares = 0;
  for (int c = threadIdx.x; c < cols; c += kBlock) squares += (x[c] - mean) * (x[c] - mean);
  float variance = block_sum(squares) / cols;

  float factor = 1 / sqrtf(variance + epsilon);
  for (int c = threadIdx.x; c < cols; c += kBlock)
    y[c] = (x[c] - mean) * factor * scale[c] + shift[c];
}
