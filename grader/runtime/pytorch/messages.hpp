// What the bridge to PyTorch asks of the grader, besides the calls of the CUDA runtime.
#pragma once

#include <cstdint>

namespace workbook::pytorch {

/// An array is a range of device memory that holds one tensor, or several that overlap.
enum class Message : std::uint64_t {
  begin_call,     ///< (watched): with estimates and a page.
  allocate,       ///< (&allocation, &array)
  claim,          ///< (&layout): these elements are a tensor's own, and no gap between them.
  upload,         ///< (device, host, bytes, stream)
  download,       ///< (device, host, bytes, stream)
  bring_back,     ///< (stream): downloads each array that has changed.
  get_unwritten,  ///< (&layout, flags, &any): a byte for each element in its reach, if `any`.
  set_unwritten,  ///< (&layout, flags): the same, the other way.
  check_written,  ///< (&layout, Use, operator_name)
  release,        ///< (array)
  exit_called,    ///< (status)
  end_work,       ///< (): forgets a kernel's fatal error, so that later calls work.
  end_call,       ///< (&bytes) of its report, which is JSON; 0 if there is nothing to say.
  take_report,    ///< (buffer)
};

/// Why a tensor should hold no unwritten element.
enum class Use : std::uint64_t { operand, only_result, result, output_argument };

/// Where a tensor's elements lie on the device.
struct Layout {
  static constexpr std::uint32_t kMostDimensions = 64;
  struct Dimension {
    std::uint64_t size, stride;  ///< In elements.
  };
  std::uint64_t start;
  std::uint32_t element_bytes, rank;
  Dimension dimensions[kMostDimensions];
};

struct Allocation {
  std::uint64_t host, bytes;
  std::uint32_t skew;  ///< From an aligned address.
  std::uint32_t element_bytes;
  std::uint32_t argument;  ///< From 1; 0 for a tensor that the extension makes.
  std::uint32_t is_integral;
};

/// PyTorch's allocator aligns a tensor's storage so on a GPU.
constexpr std::uint64_t kStorageAlignment = 512;

}  // namespace workbook::pytorch
