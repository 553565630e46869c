// Finds the rows that a copy covers, in pitched memory and in CUDA arrays. Each function throws
// CallFailure.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/server/transfer.hpp"

namespace workbook::runtime {

/// A cudaPitchedPtr.
struct PitchedPointer {
  Address start;
  std::uint64_t pitch, width, height;
};

/// A cudaMemcpy3DParms.
struct VolumeCopy {
  struct End {
    Handle array;
    std::uint64_t x, y, z;
    PitchedPointer pointer;
  } from, to;
  Extent extent;
  Direction direction;
};

/// `error` is for rows that are wider than their pitch.
Rows rows_of(Address start, std::uint64_t pitch, Extent extent, CudaError error);
Rows slices_of(PitchedPointer pointer, Extent extent, CudaError error);

/// A place in an array: `x` is in bytes.
struct ArrayPlace {
  std::uint64_t x = 0, y = 0, z = 0;
};
Rows rows_in_array(const CudaArray& array, ArrayPlace corner, Extent extent);
/// An array is always on the device's side.
void require_array_direction(Direction direction, bool to_array, bool from_array,
                             CudaError error = cudaErrorInvalidMemcpyDirection);

void copy_volume(Session& session, const VolumeCopy& copy, CopyMode mode);

}  // namespace workbook::runtime
