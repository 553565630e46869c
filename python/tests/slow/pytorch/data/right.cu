// What right extensions do. None of it may draw a finding.
#include <ATen/cuda/CUDAContext.h>
#include <ATen/cuda/CUDAEvent.h>
#include <ATen/cuda/Atomic.cuh>
#include <c10/cuda/CUDAGuard.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <torch/extension.h>

static int blocks(int64_t n) { return (n + 127) / 128; }
__device__ int index() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <typename T>
__global__ void add_kernel(const T* a, const T* b, T* out, int n) {
  int i = index();
  if (i < n) out[i] = a[i] + b[i];
}

void plus_out(torch::Tensor a, torch::Tensor b, torch::Tensor out) {
  if (a.numel() == 0) return;
  AT_DISPATCH_ALL_TYPES_AND2(at::kHalf, at::kBFloat16, a.scalar_type(), "add", [&] {
    add_kernel<scalar_t><<<blocks(a.numel()), 128, 0, at::cuda::getCurrentCUDAStream()>>>(
        a.data_ptr<scalar_t>(), b.data_ptr<scalar_t>(), out.data_ptr<scalar_t>(), a.numel());
  });
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}

torch::Tensor plus(torch::Tensor a, torch::Tensor b) {
  TORCH_CHECK(a.sizes() == b.sizes(), "the sizes differ");
  const c10::cuda::CUDAGuard guard(a.device());
  const at::OptionalDeviceGuard other_guard(at::device_of(b));
  a = a.contiguous();
  auto out = torch::empty_like(a);
  plus_out(a, b.contiguous(), out);
  return out;
}

torch::Tensor double_in_place(torch::Tensor x) {
  plus_out(x, x, x);
  return x;
}

std::vector<bool> says_cuda(const torch::Tensor& x) {
  return {x.is_cuda(),
          x.device().is_cuda(),
          x.type().is_cuda(),
          x.device().type() == torch::kCUDA,
          x.get_device() == 0,
          x.options().device().is_cuda(),
          !x.cpu().is_cuda(),
          x.cpu().cuda().is_cuda(),
          x.data().is_cuda(),
          (x * 2).slice(0, 1).is_cuda(),
          x.to(torch::kHalf).is_cuda(),
          x.new_zeros({3}).is_cuda(),
          torch::zeros({3}, torch::kCUDA).is_cuda(),
          torch::ones({3}, torch::Device("cuda:0")).is_cuda(),
          torch::tensor({1, 2}, x.options()).is_cuda(),
          x.split(2)[1].is_cuda(),
          !torch::zeros({3}).is_cuda(),
          torch::cuda::is_available(),
          at::cuda::getCurrentDeviceProperties()->warpSize == 32};
}

__global__ void row_sums_kernel(torch::PackedTensorAccessor32<float, 2, torch::RestrictPtrTraits> x,
                                float* sums) {
  int row = index();
  if (row >= x.size(0)) return;
  for (int j = 0; j < x.size(1); ++j) sums[row] += x[row][j];
}

torch::Tensor row_sums(torch::Tensor x) {
  auto sums = torch::zeros({x.size(0)}, x.options());
  row_sums_kernel<<<blocks(x.size(0)), 128>>>(
      x.packed_accessor32<float, 2, torch::RestrictPtrTraits>(), sums.data_ptr<float>());
  return sums;
}

// Kernels and PyTorch's operators take turns, and each must see what the other wrote.
std::tuple<torch::Tensor, double> take_turns(torch::Tensor x) {
  auto y = torch::empty({2, x.numel()}, x.options());
  plus_out(x, x, y[0]);
  y[1].copy_(y[0]).mul_(3);
  plus_out(y[0], y[1], y[0]);
  auto longer = torch::empty({0}, x.options());
  longer.resize_({x.numel()});
  plus_out(y[0], y[1], longer);
  return {torch::cat({longer, x}).view({2, -1}).t(), y.sum().item<double>()};
}

__global__ void half_kernel(const __half2* x, __nv_bfloat16* out, int pairs) {
  int i = index();
  if (i < pairs) out[i] = __float2bfloat16(__low2float(x[i]) + __high2float(x[i]));
}

torch::Tensor pair_sums(torch::Tensor x) {
  auto out = torch::empty({x.numel() / 2}, x.options().dtype(torch::kBFloat16));
  half_kernel<<<blocks(out.numel()), 128>>>((const __half2*)x.data_ptr(),
                                            (__nv_bfloat16*)out.data_ptr(), out.numel());
  return out;
}

__global__ void gather_kernel(const float* const* rows, float* out, int count) {
  if (index() < count) out[index()] = rows[index()][0];
}

torch::Tensor firsts(std::vector<torch::Tensor> rows) {
  std::vector<int64_t> pointers;
  for (const auto& row : rows) pointers.push_back((int64_t)row.data_ptr());
  auto table = torch::from_blob(pointers.data(), {(int64_t)rows.size()}, torch::kLong).cuda();
  float* raw = nullptr;
  C10_CUDA_CHECK(cudaMalloc(&raw, rows.size() * sizeof(float)));
  gather_kernel<<<1, 128>>>((const float* const*)table.data_ptr(), raw, rows.size());
  auto out = torch::from_blob(raw, {(int64_t)rows.size()}, rows[0].options()).clone();
  cudaFree(raw);
  return out;
}

__constant__ float factor;
__global__ void scale_kernel(float* x, int n) {
  if (index() < n) x[index()] *= factor;
}
void set_factor(float value) { cudaMemcpyToSymbol(factor, &value, sizeof value); }
void scale(torch::Tensor x) {
  scale_kernel<<<blocks(x.numel()), 128>>>(x.data_ptr<float>(), x.numel());
}

torch::Tensor running_total(torch::Tensor x) {
  static torch::Tensor total = torch::zeros_like(x);
  plus_out(total, x, total);
  return total.clone();
}

struct Bias {
  explicit Bias(torch::Tensor bias) : bias(bias) { cudaMallocHost(&calls, sizeof(int)), *calls = 0; }
  ~Bias() { C10_CUDA_CHECK(cudaFreeHost(calls)); }
  torch::Tensor apply(torch::Tensor x) { return ++*calls, plus(x, bias); }
  torch::Tensor bias;
  int* calls;
};

torch::Tensor matmul(torch::Tensor a, torch::Tensor b) {
  auto c = torch::empty({a.size(0), b.size(1)}, a.options());
  const float one = 1, zero = 0;
  cublasSgemm(at::cuda::getCurrentCUDABlasHandle(), CUBLAS_OP_N, CUBLAS_OP_N, b.size(1), a.size(0),
              a.size(1), &one, b.data_ptr<float>(), b.size(1), a.data_ptr<float>(), a.size(1),
              &zero, c.data_ptr<float>(), b.size(1));
  return c;
}

torch::Tensor add_aside(torch::Tensor x, bool joins) {
  auto out = torch::empty_like(x);
  auto side = at::cuda::getStreamFromPool();
  at::cuda::CUDAEvent ready, done;
  ready.record();
  ready.block(side);
  {
    at::cuda::CUDAStreamGuard guard(side);
    plus_out(x, x, out);
    out.record_stream(side);
    done.record();
  }
  if (joins) done.block(at::cuda::getCurrentCUDAStream());
  return out;
}

torch::Tensor first_rows(torch::Tensor x, torch::Tensor count) {
  auto out = torch::empty_like(x);
  auto part = x.slice(0, 0, *count.data_ptr<int64_t>());
  plus_out(part, part, out);
  return out.mul_(2).to(torch::kHalf).slice(0, 0, part.size(0));
}

__global__ void count_kernel(const int64_t* keys, int8_t* counts, int n) {
  if (index() < n) gpuAtomicAdd(counts + keys[index()], 1);
}

void count_into(torch::Tensor keys, torch::Tensor counts) {
  count_kernel<<<blocks(keys.numel()), 128>>>(keys.data_ptr<int64_t>(), counts.data_ptr<int8_t>(),
                                              keys.numel());
}

torch::Tensor view_of_workspace() {
  static torch::Tensor workspace = torch::ones({5 << 20}, torch::kCUDA);
  scale_kernel<<<1, 128>>>(workspace.data_ptr<float>(), 3);
  return workspace.slice(0, 0, 3);
}

static float* registered;

torch::Tensor through_pinned(torch::Tensor x) {
  auto pinned = x.cpu().pin_memory();
  auto out = torch::empty(x.sizes(), torch::TensorOptions().pinned_memory(true));
  add_kernel<<<1, 128>>>(pinned.data_ptr<float>(), x.data_ptr<float>(), out.data_ptr<float>(),
                         x.numel());
  torch::cuda::synchronize();
  return out;
}

__global__ void greet_kernel() { printf("hello from thread %d\n", threadIdx.x); }

struct Twice : torch::autograd::Function<Twice> {
  static torch::Tensor forward(torch::autograd::AutogradContext* context, torch::Tensor x) {
    auto y = plus(x, x).exp();
    context->save_for_backward({y});
    return y;
  }
  static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                 torch::autograd::variable_list gradients) {
    auto half = gradients[0] * context->get_saved_variables()[0];
    return {plus(half, half)};
  }
};

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("add", &plus, "Adds two tensors", py::arg("a"), py::arg("b"));
  m.def("add_out", &plus_out);
  m.def("double_in_place", &double_in_place);
  m.def("says_cuda", &says_cuda);
  m.def("row_sums", &row_sums);
  m.def("take_turns", &take_turns, py::call_guard<py::gil_scoped_release>());
  m.def("pair_sums", &pair_sums);
  m.def("firsts", &firsts);
  m.def("set_factor", &set_factor);
  m.def("scale", &scale);
  m.def("running_total", &running_total);
  m.def("matmul", &matmul);
  m.def("add_aside", &add_aside);
  m.def("first_rows", &first_rows);
  m.def("count_into", &count_into);
  m.def("view_of_workspace", &view_of_workspace);
  m.def("register", [](torch::Tensor x) { registered = x.data_ptr<float>(); });
  m.def("scale_registered", [](int n) { scale_kernel<<<1, 128>>>(registered, n); });
  m.def("through_pinned", &through_pinned);
  m.def("call_back", [](py::function f, torch::Tensor x) { return f(plus(x, x), x); });
  m.def("greet", [] { greet_kernel<<<1, 2>>>(); });
  m.def("exp_twice", [](torch::Tensor x) { return plus(Twice::apply(x).detach(), x), Twice::apply(x); });
  m.def("buffer", [](int n) { return torch::empty({n}, torch::kCUDA); });
  py::class_<Bias>(m, "Bias").def(py::init<torch::Tensor>()).def("apply", &Bias::apply);
}
