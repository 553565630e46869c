// What extensions call in PyTorch's CUDA libraries, which a CPU build lacks and any other sends to
// a real GPU. Where releases differ in a function's parameters, each form is here.
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAStream.h>
#include <cublasLt.h>
#include <cublas_v2.h>

#include <array>
#include <map>

#include "attached.hpp"

namespace workbook::pytorch {
namespace {

/// Handles belong to one grader, and so to one extension.
struct Context {
  std::array<cudaStream_t, 32> pool{};
  std::size_t taken_streams = 0;
  cublasHandle_t blas = nullptr;
  cublasLtHandle_t blas_lt = nullptr;
  cudaDeviceProp properties{};
};

runtime::Attachment* selected_attachment() {
  runtime::Attachment* attachment = runtime::workbook_select(nullptr);
  runtime::workbook_select(attachment);
  return attachment;
}

Context& context() {
  static auto* contexts = new std::map<runtime::Attachment*, Context>;
  return (*contexts)[selected_attachment()];
}

cudaStream_t& current_stream() {
  thread_local std::map<runtime::Attachment*, cudaStream_t> streams;
  return streams[selected_attachment()];
}

void check_cuda(int error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  TORCH_CHECK(false, "CUDA error: ", cudaGetErrorString(static_cast<cudaError_t>(error)));
}

cudaError_t choose_device(c10::DeviceIndex device) {
  return device <= 0 ? cudaSuccess : cudaSetDevice(device);
}

}  // namespace

// Only some releases declare its class.
void capture_error_log(void* /*self*/) __asm__("_ZN3c104cuda19CUDAErrorLogCaptureC1Ev");
void capture_error_log(void* /*self*/) {}

}  // namespace workbook::pytorch

namespace c10::cuda {

using workbook::pytorch::check_cuda;
using workbook::pytorch::choose_device;
class CUDAErrorLogCapture;

void c10_cuda_check_implementation(int error, const char*, const char*, int, bool) {
  check_cuda(error);
}
void c10_cuda_check_implementation(int error, const char*, const char*, unsigned, bool) {
  check_cuda(error);
}
void c10_cuda_check_implementation(int error, const char*, const char*, unsigned, bool,
                                   CUDAErrorLogCapture*) {
  check_cuda(error);
}

DeviceIndex device_count() noexcept { return 1; }
DeviceIndex device_count_ensure_non_zero() { return 1; }
DeviceIndex current_device() { return 0; }
void set_device(DeviceIndex device) { check_cuda(choose_device(device)); }
void set_device(DeviceIndex device, bool) { check_cuda(choose_device(device)); }
void device_synchronize() { check_cuda(cudaDeviceSynchronize()); }
cudaError_t GetDeviceCount(int* count) { return cudaGetDeviceCount(count); }
cudaError_t GetDevice(DeviceIndex* device) {
  *device = 0;
  return cudaSuccess;
}
cudaError_t SetDevice(DeviceIndex device) { return choose_device(device); }
cudaError_t SetDevice(DeviceIndex device, bool) { return choose_device(device); }
cudaError_t MaybeSetDevice(DeviceIndex device) { return choose_device(device); }
DeviceIndex ExchangeDevice(DeviceIndex device) {
  check_cuda(choose_device(device));
  return 0;
}
DeviceIndex MaybeExchangeDevice(DeviceIndex device) { return ExchangeDevice(device); }
void SetTargetDevice() {}
void warn_or_error_on_sync() {}

cudaStream_t CUDAStream::stream() const { return reinterpret_cast<cudaStream_t>(id()); }

CUDAStream getStreamFromExternal(cudaStream_t stream, DeviceIndex) {
  return CUDAStream(Stream(Stream::UNSAFE, {kCUDA, 0}, reinterpret_cast<StreamId>(stream)));
}
CUDAStream getDefaultCUDAStream(DeviceIndex) { return getStreamFromExternal(nullptr, 0); }
CUDAStream getCurrentCUDAStream(DeviceIndex) {
  return getStreamFromExternal(workbook::pytorch::current_stream(), 0);
}
void setCurrentCUDAStream(CUDAStream stream) { workbook::pytorch::current_stream() = stream; }

CUDAStream getStreamFromPool(int, DeviceIndex) {
  auto& context = workbook::pytorch::context();
  cudaStream_t& stream = context.pool[context.taken_streams++ % context.pool.size()];
  if (stream == nullptr) check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return getStreamFromExternal(stream, 0);
}
CUDAStream getStreamFromPool(bool, DeviceIndex device) { return getStreamFromPool(0, device); }

// Older releases define these two in their header.
void synchronize_stream(const CUDAStream* stream) __asm__(
    "_ZNK3c104cuda10CUDAStream11synchronizeEv");
bool query_stream(const CUDAStream* stream) __asm__("_ZNK3c104cuda10CUDAStream5queryEv");

void synchronize_stream(const CUDAStream* stream) { check_cuda(cudaStreamSynchronize(*stream)); }
bool query_stream(const CUDAStream* stream) { return cudaStreamQuery(*stream) == cudaSuccess; }

void stream_wait_stream(CUDAStream waiter, CUDAStream source) {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  check_cuda(cudaEventRecord(event, source));
  check_cuda(cudaStreamWaitEvent(waiter, event));
  check_cuda(cudaEventDestroy(event));
}

}  // namespace c10::cuda

namespace at::cuda {

using workbook::pytorch::check_cuda;

cudaDeviceProp* getDeviceProperties(c10::DeviceIndex) {
  cudaDeviceProp& properties = workbook::pytorch::context().properties;
  if (properties.warpSize == 0) check_cuda(cudaGetDeviceProperties(&properties, 0));
  return &properties;
}
cudaDeviceProp* getCurrentDeviceProperties() { return getDeviceProperties(0); }
int warp_size() { return getCurrentDeviceProperties()->warpSize; }

cublasHandle_t getCurrentCUDABlasHandle(bool) {
  cublasHandle_t& handle = workbook::pytorch::context().blas;
  if (handle == nullptr) cublasCreate(&handle);
  cublasSetStream(handle, c10::cuda::getCurrentCUDAStream());
  return handle;
}
cublasHandle_t getCurrentCUDABlasHandle() { return getCurrentCUDABlasHandle(true); }

cublasLtHandle_t getCurrentCUDABlasLtHandle() {
  cublasLtHandle_t& handle = workbook::pytorch::context().blas_lt;
  if (handle == nullptr) cublasLtCreate(&handle);
  return handle;
}

}  // namespace at::cuda

namespace torch::cuda {

c10::DeviceIndex device_count() { return 1; }
bool is_available() { return true; }
void synchronize(std::int64_t) { c10::cuda::device_synchronize(); }

}  // namespace torch::cuda
