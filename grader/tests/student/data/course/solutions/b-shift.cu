__global__ void add_one(int* data, int n) { data[threadIdx.x] += 1; }
