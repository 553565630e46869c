// The two workloads as plain loops, the floor for any simulator. Prints their seconds.
#include <chrono>
#include <cstdio>
#include <vector>

namespace {

template <typename Work>
double best_seconds(std::vector<float>& result, const Work& work) {
  double best = 1e9;
  for (int run = 0; run < 5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    asm volatile("" : : "r"(result.data()) : "memory");
    best = std::min(
        best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace

int main() {
  constexpr int kSide = 256, kLength = 1'000'000;
  std::vector<float> a(kLength, 1), b(kLength, 2), c(kLength);
  const double matmul = best_seconds(c, [&] {
    for (int i = 0; i < kSide * kSide; ++i) {
      float sum = 0;
      for (int k = 0; k < kSide; ++k) sum += a[i / kSide * kSide + k] * b[k * kSide + i % kSide];
      c[i] = sum;
    }
  });
  const double vecadd = best_seconds(c, [&] {
    for (int i = 0; i < kLength; ++i) c[i] = a[i] + b[i];
  });
  std::printf("%f %f\n", matmul, vecadd);
}
