#include <cstdio>
#include <cstdlib>

#include "steps.h"

int main(int, char** argv) {
  int value = 0;
  if (std::scanf("%d", &value) != 1) return 100;
  std::printf("%s %d\n", argv[1], shifted(doubled(value)));
  return std::atoi(argv[2]);
}
