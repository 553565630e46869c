// The part of NVIDIA's driver API that the worker uses, loaded when it starts, so that building
// the grader needs neither a driver nor CUDA's headers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "gpu/messages.hpp"

namespace workbook::gpu {

/// A call that failed. The worker's reply carries it.
struct DriverFailure {
  Status status;
  std::string cause;
};

/// A context, module, function, stream or event; all are pointers.
using Handle = std::uintptr_t;
using Address = std::uint64_t;
constexpr Handle kDefaultStream = 0;

enum class DeviceAttribute {
  l2_bytes = 38,
  major = 75,
  minor = 76,
  concurrent_managed_access = 89,
  virtual_memory_management = 102,
};
enum class KernelAttribute { max_dynamic_shared = 8, non_portable_clusters = 14 };
enum class ContextLimit { printf_bytes = 1 };
enum class JitOption { error_log = 5, error_log_bytes = 6 };

/// CUmemAllocationProp, for plain memory on device 0.
struct MemoryProperties {
  int pinned = 1, handle_types = 0, on_device = 1, device = 0;
  void* windows_attributes = nullptr;
  std::uint64_t flags = 0;
};

/// CUmemAccessDesc, for reading and writing from device 0.
struct MemoryAccess {
  int on_device = 1, device = 0, read_write = 3;
};

/// CUlaunchAttribute and CUlaunchConfig.
struct LaunchAttribute {
  enum class Id { cooperative = 2, cluster = 4 } id;
  alignas(8) std::array<unsigned, 16> value;
};
struct LaunchConfig {
  std::array<unsigned, 3> grid, block;
  unsigned shared_bytes;
  Handle stream;
  const LaunchAttribute* attributes;
  unsigned attribute_count;
};

class DriverLibrary {
 public:
  DriverLibrary();
  void* find(const char* name) const;
  /// Throws DriverFailure unless `status`, which `call` returned, is success.
  void check(Status status, const char* call) const;

 private:
  void* handle_;
};

template <typename... Parameters>
class DriverCall {
 public:
  DriverCall(const DriverLibrary& library, const char* name)
      : library_(library), name_(name), function_(reinterpret_cast<Function>(library.find(name))) {}

  void operator()(Parameters... arguments) const { library_.check(attempt(arguments...), name_); }
  Status attempt(Parameters... arguments) const { return function_(arguments...); }

 private:
  using Function = Status (*)(Parameters...);
  const DriverLibrary& library_;
  const char* name_;
  Function function_;
};

struct Driver {
  using Size = std::size_t;
  using Flags = unsigned long long;

  DriverLibrary library;

  DriverCall<unsigned> init{library, "cuInit"};
  DriverCall<int*> version{library, "cuDriverGetVersion"};
  DriverCall<char*, int, int> device_name{library, "cuDeviceGetName"};
  DriverCall<int*, DeviceAttribute, int> device_attribute{library, "cuDeviceGetAttribute"};
  DriverCall<Size*, int> device_memory{library, "cuDeviceTotalMem_v2"};
  DriverCall<Handle*, int> retain_context{library, "cuDevicePrimaryCtxRetain"};
  DriverCall<Handle> set_context{library, "cuCtxSetCurrent"};
  DriverCall<ContextLimit, Size> set_limit{library, "cuCtxSetLimit"};
  DriverCall<> synchronize{library, "cuCtxSynchronize"};

  DriverCall<Size*, const MemoryProperties*, int> granularity{library,
                                                              "cuMemGetAllocationGranularity"};
  DriverCall<Address*, Size, Size, Address, Flags> reserve{library, "cuMemAddressReserve"};
  DriverCall<Flags*, Size, const MemoryProperties*, Flags> create_memory{library, "cuMemCreate"};
  DriverCall<Flags> release_memory{library, "cuMemRelease"};
  DriverCall<Address, Size, Size, Flags, Flags> map{library, "cuMemMap"};
  DriverCall<Address, Size> unmap{library, "cuMemUnmap"};
  DriverCall<Address, Size, const MemoryAccess*, Size> set_access{library, "cuMemSetAccess"};
  DriverCall<Address*, Size> allocate{library, "cuMemAlloc_v2"};
  DriverCall<Address> free{library, "cuMemFree_v2"};

  DriverCall<Address, const void*, Size> write{library, "cuMemcpyHtoD_v2"};
  DriverCall<void*, Address, Size> read{library, "cuMemcpyDtoH_v2"};
  DriverCall<Address, Address, Size> copy{library, "cuMemcpyDtoD_v2"};
  DriverCall<Address, unsigned char, Size> fill{library, "cuMemsetD8_v2"};
  DriverCall<Address, unsigned, Size> fill_words{library, "cuMemsetD32_v2"};

  DriverCall<Handle*, const void*, unsigned, JitOption*, void**> load{library,
                                                                      "cuModuleLoadDataEx"};
  DriverCall<Handle> unload{library, "cuModuleUnload"};
  DriverCall<Handle*, Handle, const char*> find_kernel{library, "cuModuleGetFunction"};
  DriverCall<Address*, Size*, Handle, const char*> find_variable{library, "cuModuleGetGlobal_v2"};
  DriverCall<Handle, KernelAttribute, int> set_kernel_attribute{library, "cuFuncSetAttribute"};

  DriverCall<const LaunchConfig*, Handle, void**, void**> launch{library, "cuLaunchKernelEx"};

  /// Map, type, rank, address, sizes, strides, box, element strides, and four enumerations.
  DriverCall<void*, int, unsigned, Address, const std::uint64_t*, const std::uint64_t*,
             const unsigned*, const unsigned*, int, int, int, int>
      encode_tensor_map{library, "cuTensorMapEncodeTiled"};
  DriverCall<void*, Address> move_tensor_map{library, "cuTensorMapReplaceAddress"};

  DriverCall<Handle*, unsigned> create_event{library, "cuEventCreate"};
  DriverCall<Handle, Handle> record_event{library, "cuEventRecord"};
  DriverCall<float*, Handle, Handle> elapsed_milliseconds{library, "cuEventElapsedTime"};

  int attribute(DeviceAttribute which) const;
};

}  // namespace workbook::gpu
