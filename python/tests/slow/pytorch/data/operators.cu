// Custom operators, with no Python module.
#include <ATen/ATen.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>

__global__ void shift_kernel(const float* x, float* out) {
  out[threadIdx.x] = x[threadIdx.x] + 1.0f;
}

static at::Tensor shift(const at::Tensor& x) {
  TORCH_CHECK(x.is_cuda());
  at::Tensor out = at::empty_like(x);
  shift_kernel<<<1, 32>>>(x.data_ptr<float>(), out.data_ptr<float>());
  return out;
}

TORCH_LIBRARY(workbook_test, m) {
  m.def("shift(Tensor x) -> Tensor");
  m.def("shift_anywhere", &shift);
  m.def("peek(Tensor x) -> float");
  m.def("shift_twice(Tensor x) -> Tensor");
}
TORCH_LIBRARY_IMPL(workbook_test, CPU, m) {
  m.impl("shift", [](const at::Tensor& x) { return x * 0; });
}
TORCH_LIBRARY_IMPL(workbook_test, CUDA, m) {
  m.impl("shift", &shift);
  m.impl("peek", [](const at::Tensor& x) -> double { return *x.data_ptr<float>(); });
  m.impl("shift_twice", [](const at::Tensor& x) {
    const auto other = c10::Dispatcher::singleton().findSchemaOrThrow("workbook_test::shift", "");
    return shift(other.typed<at::Tensor(const at::Tensor&)>().call(x));
  });
}
