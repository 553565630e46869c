#include <vector>

void reference(In<float> in, Out<float> out, int rounds) {
  int size = variable("ring_size");
  for (int first = 0; first < variable("rings") * size; first += size) {
    for (int t = 0; t < size; ++t) out[first + t] = in[first + t];
    for (int round = 0; round < rounds; ++round) {
      std::vector<Real> before;
      for (int t = 0; t < size; ++t) before.push_back(out[first + t]);
      for (int t = 0; t < size; ++t) out[first + t] = (before[t] + before[(t + 1) % size]) / 2;
    }
  }
}
