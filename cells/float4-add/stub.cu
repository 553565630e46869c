// Four floats at a time: c = a + b, with 16-byte loads and stores.
//
// Read the lesson:  ./grade lesson float4-add
// Check your work:  ./grade check float4-add
// Time it on a GPU: ./grade bench float4-add

__global__ void add_float4(const float* a, const float* b, float* c, int n) {
  // TODO: add this thread's group of four, or as much of it as lies inside the arrays.
}
