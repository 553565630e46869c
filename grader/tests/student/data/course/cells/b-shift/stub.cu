__global__ void add_one(int* data, int n) {}
