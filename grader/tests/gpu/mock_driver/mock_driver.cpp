// A mock of libcuda.so.1. Its memory is the worker's own, its kernels are the C++ below, and all
// timed work takes a millisecond. The variables named MOCK_* set what it says and can do.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <span>
#include <string_view>

#include "gpu/worker/driver.hpp"

using workbook::gpu::Address;
using workbook::gpu::DeviceAttribute;
using workbook::gpu::LaunchAttribute;
using workbook::gpu::LaunchConfig;
using workbook::gpu::Status;

namespace {

constexpr std::size_t kMemoryBytes = std::size_t{1} << 30;

struct MockState {
  std::map<Address, std::size_t> mapped;
  unsigned counter = 0;
  bool large_clusters = false;
};

struct MockTensorMap {
  Address array, stride;
};

MockState& state() {
  static MockState only;
  return only;
}

int setting(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::atoi(value) : otherwise;
}

void* memory(Address address) { return reinterpret_cast<void*>(address); }

bool is_mapped(Address address) {
  const auto& mapped = state().mapped;
  return std::any_of(mapped.begin(), mapped.end(),
                     [&](const auto& piece) { return address - piece.first < piece.second; });
}

template <typename T>
T argument(void** arguments, int index) {
  T value;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
  std::memcpy(&value, arguments[index], sizeof value);
  return value;
}

Status copy_word(void** arguments) {
  const auto to = argument<Address>(arguments, 0), from = argument<Address>(arguments, 1);
  if (!is_mapped(to) || !is_mapped(from)) return Status::illegal_address;
  if (to % 4 != 0 || from % 4 != 0) return Status::misaligned_address;
  std::memcpy(memory(to), memory(from), 4);
  return Status::success;
}

Status add(void** arguments) {
  const auto *a = argument<float*>(arguments, 0), *b = argument<float*>(arguments, 1);
  auto* c = argument<float*>(arguments, 2);
  const int n = std::min(argument<int>(arguments, 3), setting("MOCK_ADDS_AT_MOST", 1 << 30));
  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
  return Status::success;
}

Status cluster_size(const LaunchConfig& config, void** arguments) {
  unsigned blocks = 1;
  for (const LaunchAttribute& given : std::span(config.attributes, config.attribute_count)) {
    if (given.id == LaunchAttribute::Id::cluster)
      blocks = given.value[0] * given.value[1] * given.value[2];
  }
  if (blocks > 8 && !state().large_clusters) return Status::invalid_cluster_size;
  *argument<unsigned*>(arguments, 0) = blocks;
  return Status::success;
}

Status first_of_box(void** arguments) {
  const auto* map = argument<MockTensorMap*>(arguments, 1);
  std::memcpy(argument<void*>(arguments, 0), memory(map->array + map->stride + 16), 4);
  return Status::success;
}

Status run_kernel(const LaunchConfig& config, std::string_view name, void** arguments) {
  if (name == "cluster_size") return cluster_size(config, arguments);
  if (name == "first_of_box") return first_of_box(arguments);
  if (name == "copy_word") return copy_word(arguments);
  if (name.find("add") != std::string_view::npos) return add(arguments);
  if (name == "stop") return Status::launch_failed;
  if (name == "count") ++state().counter;
  if (name == "greet") std::puts("hello");
  if (name == "spin") ::pause();
  return Status::success;
}

template <typename T, typename Value>
int answer(T* out, Value value) {
  *out = value;
  return 0;
}

}  // namespace

// Parameters that a function does not need are left off its end, as the C ABI allows.
extern "C" {

int cuInit() { return setting("MOCK_INIT_ERROR", 0); }
int cuGetErrorString(int, const char** text) { return answer(text, "a mock error"); }
int cuDriverGetVersion(int* version) { return answer(version, setting("MOCK_CUDA", 99000)); }
int cuDeviceTotalMem_v2(std::size_t* bytes) { return answer(bytes, kMemoryBytes); }
int cuDeviceGetName(char* name, int size) { return std::snprintf(name, size, "Mock") < 0; }
int cuDeviceGetAttribute(int* value, DeviceAttribute which) {
  const int capability = setting("MOCK_CAPABILITY", 75);
  if (which == DeviceAttribute::virtual_memory_management)
    return answer(value, setting("MOCK_VIRTUAL_MEMORY", 1));
  if (which == DeviceAttribute::concurrent_managed_access)
    return answer(value, setting("MOCK_CONCURRENT_MANAGED", 1));
  return answer(value, which == DeviceAttribute::major ? capability / 10 : capability % 10);
}

int cuMemGetAllocationGranularity(std::size_t* bytes) { return answer(bytes, 2 << 20); }
int cuMemAddressReserve(void** start, std::size_t bytes, std::size_t, void* preferred) {
  if (setting("MOCK_VIRTUAL_MEMORY", 1) == 0) std::abort();  // The caller should have asked.
  if (bytes > static_cast<std::size_t>(setting("MOCK_RESERVES_MIB", 1 << 20)) << 20)
    return static_cast<int>(Status::out_of_memory);
  return answer(start, ::mmap(preferred, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}
Status cuMemCreate(void*, std::size_t bytes) {
  if (setting("MOCK_CREATES_MEMORY", 1) == 0) return Status::not_supported;
  return bytes > kMemoryBytes ? Status::out_of_memory : Status::success;
}
int cuMemMap(Address start, std::size_t bytes) {
  state().mapped[start] = bytes;
  return ::mprotect(memory(start), bytes, PROT_READ | PROT_WRITE);
}
int cuMemUnmap(Address start, std::size_t bytes) {
  state().mapped.erase(start);
  return ::mprotect(memory(start), bytes, PROT_NONE);
}
/// At the lowest free address, and aligned no better than a driver promises.
int cuMemAlloc_v2(Address* start, std::size_t bytes) {
  static const auto heap =
      reinterpret_cast<Address>(::mmap(nullptr, kMemoryBytes, PROT_READ | PROT_WRITE,
                                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  *start = heap + 256;
  for (const auto& [taken, size] : state().mapped) {
    if (taken < *start + bytes && *start < taken + size) *start = taken + size;
  }
  if (*start + bytes > heap + kMemoryBytes) return static_cast<int>(Status::out_of_memory);
  state().mapped[*start] = bytes;
  return 0;
}
int cuMemFree_v2(Address start) { return state().mapped.erase(start) == 1 ? 0 : 1; }

int cuMemcpyDtoD_v2(void* to, const void* from, std::size_t bytes) {
  std::memmove(to, from, bytes);
  return 0;
}
[[gnu::alias("cuMemcpyDtoD_v2")]] int cuMemcpyHtoD_v2(void*, const void*, std::size_t);
[[gnu::alias("cuMemcpyDtoD_v2")]] int cuMemcpyDtoH_v2(void*, const void*, std::size_t);
int cuMemsetD8_v2(void* to, unsigned char value, std::size_t bytes) {
  std::memset(to, value, bytes);
  return 0;
}
int cuMemsetD32_v2(unsigned* to, unsigned value, std::size_t words) {
  std::fill_n(to, words, value);
  return 0;
}

int cuModuleLoadDataEx() { return answer(&state().counter, 41); }
int cuModuleGetFunction(char** kernel, void*, const char* name) {
  return answer(kernel, ::strdup(name));
}
int cuModuleGetGlobal_v2(void** address, std::size_t* bytes, void*, const char* name) {
  if (std::strcmp(name, "counter") != 0) return 500;
  *bytes = sizeof state().counter;
  return answer(address, &state().counter);
}
int cuFuncSetAttribute(void*, workbook::gpu::KernelAttribute which) {
  state().large_clusters |= which == workbook::gpu::KernelAttribute::non_portable_clusters;
  return 0;
}
Status cuLaunchKernelEx(const LaunchConfig* config, const char* kernel, void** arguments) {
  return run_kernel(*config, kernel, arguments);
}
int cuTensorMapEncodeTiled(MockTensorMap* map, int, unsigned rank, Address array, void*,
                           const Address* strides) {
  return rank == 0 ? 1 : answer(map, MockTensorMap{array, strides[0]});
}
int cuTensorMapReplaceAddress(MockTensorMap* map, Address array) {
  return answer(&map->array, array);
}
int cuEventElapsedTime(float* milliseconds) { return answer(milliseconds, 1); }

#define SUCCEEDS(name) \
  int name() { return 0; }
SUCCEEDS(cuDevicePrimaryCtxRetain)
SUCCEEDS(cuCtxSetCurrent)
SUCCEEDS(cuCtxSetLimit)
SUCCEEDS(cuCtxSynchronize)
SUCCEEDS(cuMemRelease)
SUCCEEDS(cuMemSetAccess)
SUCCEEDS(cuModuleUnload)
SUCCEEDS(cuEventCreate)
SUCCEEDS(cuEventRecord)
}
