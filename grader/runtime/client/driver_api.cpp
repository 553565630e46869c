// The few calls of the driver API that programs written for the runtime make, and the end of every
// call that the stand-in lacks.
#include <cstring>

#include "runtime/client/connection.hpp"

namespace workbook::runtime {
namespace {

struct DriverError {
  int code;
  const char *name, *text;
};

/// All that the calls here return.
constexpr DriverError kDriverErrors[] = {
    {0, "CUDA_SUCCESS", "no error"},
    {1, "CUDA_ERROR_INVALID_VALUE", "invalid argument"},
    {3, "CUDA_ERROR_NOT_INITIALIZED", "initialization error"},
    {101, "CUDA_ERROR_INVALID_DEVICE", "invalid device ordinal"},
    {710, "CUDA_ERROR_ASSERT", "device-side assert triggered"},
    {719, "CUDA_ERROR_LAUNCH_FAILED", "unspecified launch failure"},
};

}  // namespace

/// See toolchain/assets/missing_calls.S.in. With no profiler attached, NVTX does nothing.
WORKBOOK_EXPORT int workbook_missing_call(const char* name) {
  if (std::strncmp(name, "nvtx", 4) == 0) return 0;
  return ask(Call::missing_call, {word(name)}, current_stack()).error;
}

// These leave the runtime's last error as it is.
#define WORKBOOK_DRIVER_CALL(name)                            \
  WORKBOOK_EXPORT int name(Word a, Word b, Word c) {          \
    return ask(Call::name, {a, b, c}, current_stack()).error; \
  }
WORKBOOK_DRIVER_CALL(cuInit)
WORKBOOK_DRIVER_CALL(cuDriverGetVersion)
WORKBOOK_DRIVER_CALL(cuDeviceGet)
WORKBOOK_DRIVER_CALL(cuDeviceGetCount)
WORKBOOK_DRIVER_CALL(cuDeviceGetName)
WORKBOOK_DRIVER_CALL(cuDeviceGetAttribute)
WORKBOOK_DRIVER_CALL(cuDeviceTotalMem_v2)

WORKBOOK_EXPORT int cuProfilerStart() { return cudaSuccess; }
WORKBOOK_EXPORT int cuProfilerStop() { return cudaSuccess; }

#define WORKBOOK_DRIVER_TEXT(function, member)                  \
  WORKBOOK_EXPORT int function(int code, const char** result) { \
    for (const DriverError& error : kDriverErrors) {            \
      if (error.code != code) continue;                         \
      *result = error.member;                                   \
      return cudaSuccess;                                       \
    }                                                           \
    return workbook_missing_call(#function);                    \
  }
WORKBOOK_DRIVER_TEXT(cuGetErrorName, name)
WORKBOOK_DRIVER_TEXT(cuGetErrorString, text)

}  // namespace workbook::runtime
