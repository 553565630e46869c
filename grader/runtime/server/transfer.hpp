// Copies and fills of any shape, between memory of any kind, in CUDA's order.
#pragma once

#include <cstdint>

#include "runtime/server/session.hpp"

namespace workbook::runtime {

enum class Direction : std::int32_t {
  host_to_host,
  host_to_device,
  device_to_host,
  device_to_device,
  inferred,
};

/// A cudaExtent: the width is in bytes.
struct Extent {
  std::uint64_t width = 0, height = 1, depth = 1;
};

/// One end of a transfer, with the bytes from row to row and from slice to slice.
struct Rows {
  Address start = 0;
  std::uint64_t pitch = 0, slice_pitch = 0;
};

struct CopyMode {
  Handle stream = 0;
  bool asynchronous = false;
};

/// What a graph knows of a copy, and of a fill.
struct CopyNode {
  Rows to, from;
  Extent extent;
  Direction direction;
  MemoryKind to_kind, from_kind;
};
struct FillNode {
  Rows to;
  Extent extent;
  std::uint32_t value = 0, element_bytes = 1;
};

/// All throw CallFailure.
void copy_memory(Session& session, Rows to, Rows from, Extent extent, Direction direction,
                 CopyMode mode);
void fill_memory(Session& session, Rows to, int value, Extent extent, CopyMode mode);
void fill_elements(Session& session, const FillNode& fill, CopyMode mode);

}  // namespace workbook::runtime
