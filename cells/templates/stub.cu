// One kernel, many types: add rise to n heights, and offset to n points.
//
// Read the lesson:  ./grade lesson templates
// Check your work:  ./grade check templates

constexpr int kBlockSize = 256;

__device__ void add_to(float& value, float amount) { value += amount; }

// TODO: make this kernel a template with launch bounds, and use it for the points too.
__global__ void shift(float* values, float amount, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) add_to(values[i], amount);
}

// The grader calls this function. heights and points are already in the GPU's memory.
void launch_shift(float* heights, float rise, float3* points, float3 offset, int n) {
  if (n == 0) return;

  int blocks = (n + kBlockSize - 1) / kBlockSize;
  shift<<<blocks, kBlockSize>>>(heights, rise, n);
}
