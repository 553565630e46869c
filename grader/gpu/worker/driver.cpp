#include "gpu/worker/driver.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

namespace workbook::gpu {

DriverLibrary::DriverLibrary() : handle_(::dlopen("libcuda.so.1", RTLD_NOW)) {
  if (handle_ == nullptr) throw DriverFailure{Status::no_driver, ::dlerror()};
}

void* DriverLibrary::find(const char* name) const {
  void* function = ::dlsym(handle_, name);
  if (function == nullptr) {
    throw DriverFailure{Status::ptx_too_new, fmt::format("the driver has no {}", name)};
  }
  return function;
}

void DriverLibrary::check(Status status, const char* call) const {
  if (status == Status::success) return;
  const char* text = nullptr;
  reinterpret_cast<Status (*)(Status, const char**)>(find("cuGetErrorString"))(status, &text);
  throw DriverFailure{status, fmt::format("{} gave error {}, {}", call, static_cast<int>(status),
                                          text != nullptr ? text : "which has no name")};
}

int Driver::attribute(DeviceAttribute which) const {
  int value = 0;
  device_attribute(&value, which, 0);
  return value;
}

}  // namespace workbook::gpu
