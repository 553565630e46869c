struct Base {
  int id;
};
struct Total : Base {
  double sum;
  __device__ void add(float v) {
    sum += v;  // {"v": 0.5, "this": {"id": 4, "sum": 0.75}}
  }
};

template <class T>
__device__ void exchange(T& a, T& b) {
  T kept = a;  // {"a": 1, "b": 2, "kept": 1}
  a = b;
  b = kept;  // {"a": 2, "b": 1}
}
