// Each function has one fault. A comment names the line that its finding must have.
#include <torch/extension.h>

__global__ void unguarded(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];  // unguarded
}
__global__ void guarded(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];  // guarded
}
__global__ void accumulate(const float* in, float* total, int n) {
  if (threadIdx.x < n) atomicAdd(total, in[threadIdx.x]);  // accumulate
}
__global__ void by_four(const float4* in, float4* out) {
  out[threadIdx.x] = in[threadIdx.x];  // by_four
}
__global__ void reverse(float* x) {
  __shared__ float tile[64];
  tile[threadIdx.x] = x[threadIdx.x];  // reverse
  x[threadIdx.x] = tile[63 - threadIdx.x];
}
__global__ void leave_early(float* x, int n) {
  if (threadIdx.x < n) {
    x[threadIdx.x] += 1;
    __syncthreads();  // leave_early
  }
  x[threadIdx.x] += 1;
}
__global__ void endless(volatile float* x) {
  for (unsigned long long i = 0;; ++i) x[threadIdx.x] = i;
}

static float* data(const torch::Tensor& x) { return x.data_ptr<float>(); }
static int blocks(const torch::Tensor& x) { return (x.numel() + 31) / 32; }

void twice_into(torch::Tensor x, torch::Tensor y) {
  guarded<<<blocks(x), 32>>>(data(x), data(y), x.numel());
}

torch::Tensor floor_grid(torch::Tensor x) {
  auto y = torch::empty_like(x);
  guarded<<<x.numel() / 32, 32>>>(data(x), data(y), x.numel());  // floor_grid
  return y;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  using torch::Tensor;
  m.def("copy", [](Tensor x) {
    auto y = torch::empty({blocks(x) * 32}, x.options());
    unguarded<<<blocks(x), 32>>>(data(x), data(y), x.numel());
    return y;
  });
  m.def("twice_into", &twice_into);
  m.def("floor_grid", &floor_grid);
  m.def("floor_grid_and_count", [](Tensor x) { return std::pair(floor_grid(x), 32); });
  m.def("sum_of_floor_grid", [](Tensor x) {
    return floor_grid(x).sum();  // sum_of_floor_grid
  });
  m.def("floor_grid_as_half", [](Tensor x) {
    return (floor_grid(x) + 1).to(torch::kHalf);  // floor_grid_as_half
  });
  m.def("any_dtype", [](Tensor x) {
    guarded<<<blocks(x), 32>>>((float*)x.data_ptr(), (float*)x.data_ptr(), x.numel());
  });
  m.def("total_into", [](Tensor x, Tensor total) {
    accumulate<<<1, 32>>>(data(x), data(total), x.numel());
  });
  m.def("total", [](Tensor x) {
    auto total = torch::empty({1}, x.options());
    accumulate<<<1, 32>>>(data(x), data(total), x.numel());
    return total;
  });
  m.def("output_on_cpu", [](Tensor x) { twice_into(x, torch::zeros(x.sizes())); });
  m.def("mixed", [](Tensor x) { return x + torch::ones(x.sizes()); });
  m.def("by_four", [](Tensor x, Tensor y) {
    by_four<<<1, x.numel() / 4>>>((float4*)data(x), (float4*)data(y));
  });
  m.def("dangling", [](Tensor x) {
    float* in = data(x + 1);
    auto y = torch::empty_like(x);
    guarded<<<1, 32>>>(in, data(y), 32);
    return y;
  });
  m.def("reverse", [](Tensor x) { reverse<<<1, 64>>>(data(x)); });
  m.def("leave_early", [](Tensor x) { leave_early<<<1, 64>>>(data(x), 40); });
  m.def("huge_block", [](Tensor x) {
    guarded<<<1, 2048>>>(data(x), data(x), 1);  // huge_block
  });
  m.def("peek", [](Tensor x) {
    torch::NoGradGuard no_gradients;
    py::gil_scoped_release released;
    return data(x)[0];  // peek
  });
  m.def("asserts", [](Tensor x) {
    assert(x.dim() == 7);  // asserts
  });
  m.def("exits", [](Tensor x) {
    exit(3);  // exits
  });
  m.def("bad_copy", [](Tensor x) {
    cudaMemcpy((void*)4096, data(x), 16, cudaMemcpyDeviceToHost);  // bad_copy
  });
  m.def("endless", [](Tensor x) { endless<<<1, 32>>>(data(x)); });
  m.def("endless_launches", [](Tensor x) {
    while (true) guarded<<<1, 32>>>(data(x), data(x), 1);
  });
}
