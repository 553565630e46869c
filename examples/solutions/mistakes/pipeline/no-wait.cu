// Draws: race "returns while"
__global__ void square(float* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] *= data[i];
}

void squares(const float* x, float* y, int n) {
  constexpr int kPiece = 4096, kStreams = 3;
  float* data;
  cudaMalloc(&data, n * sizeof(float));
  cudaStream_t streams[kStreams];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int at = 0; at < n; at += kPiece) {
    const int count = min(kPiece, n - at);
    const cudaStream_t stream = streams[at / kPiece % kStreams];
    cudaMemcpyAsync(data + at, x + at, count * sizeof(float), cudaMemcpyHostToDevice, stream);
    square<<<(count + 255) / 256, 256, 0, stream>>>(data + at, count);
    cudaMemcpyAsync(y + at, data + at, count * sizeof(float), cudaMemcpyDeviceToHost, stream);
  }
  for (const cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
