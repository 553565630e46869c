#include "pooling.cuh"
#include "support.h"

int count_positive(const float* x, int n) {
  return -1;  // TODO
}
