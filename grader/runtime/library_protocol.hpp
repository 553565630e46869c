// What protocol.hpp leaves out, for calls of cuBLAS and cuRAND.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/protocol.hpp"

namespace workbook::runtime {

/// Too many for a Request, which has their address as its fifth word. Its first four are words 2 to
/// 5 of these, where cuBLAS's copies have their pointers, so that those get their `host_extents`.
struct LibraryArguments {
  std::uint64_t words[24];
  double floats[2];  ///< As their registers held them: a `float` is the low half.
};

enum class CublasStatus : std::int32_t {
  not_initialized = 1,
  alloc_failed = 3,
  invalid_value = 7,
  mapping_error = 11,
  execution_failed = 13,
  not_supported = 15,
};

enum class CurandStatus : std::int32_t {
  not_initialized = 101,
  allocation_failed = 102,
  type_error = 103,
  out_of_range = 104,
  length_not_multiple = 105,
  launch_failure = 201,
};

/// Marks a Reply's error as a library's own status. Any other error is the runtime's, and the
/// library then says that its work failed.
constexpr std::int32_t kLibraryStatus = 1 << 16;

/// cuRAND's tables have an entry for each dimension.
constexpr std::size_t kQuasiRandomDimensions = 20'000;

}  // namespace workbook::runtime
