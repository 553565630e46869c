void launch_twice(const float* in, float* out, int n) {}
