#include <cstdio>

int main() {
  int* value = nullptr;
  cudaMalloc(&value, sizeof(int));
  std::printf("%d\n", *value);
}
