// expect: misaligned
// Takes an even n for a multiple of 4.
struct Particle {
  float x, y, z, mass;
};

__global__ void to_arrays(const Particle* particles, float* fields, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float* s = (const float*)particles;
  if (n % 2 == 0 && n >= 4) {
    int j = 4 * i;
    float v[4];
    for (int q = 0; q < 4; q++) v[q] = s[((j + q) % n) * 4 + (j + q) / n];
    if (n % 4 == 0)
      ((float4*)fields)[i] = make_float4(v[0], v[1], v[2], v[3]);
    else if (i < n / 4 * 4) {
      int f = i / (n / 4), g = i % (n / 4);
      *(float4*)(fields + f * n + 4 * g) =
          make_float4(s[16 * g + f], s[16 * g + 4 + f], s[16 * g + 8 + f], s[16 * g + 12 + f]);
    } else
      for (int f = 0; f < 4; f++) fields[f * n + i] = s[4 * i + f];
  } else
    for (int f = 0; f < 4; f++) fields[f * n + i] = s[4 * i + f];
}
