#include "runtime/server/copy_shapes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace workbook::runtime {
namespace {

/// For the end in memory of a 3D copy with an array, whose `texels` to a row make `extent`.
void require_room_beside_array(const VolumeCopy::End& end, Extent extent, std::uint64_t texels) {
  const PitchedPointer& pointer = end.pointer;
  if (extent.width > pointer.pitch || end.x > pointer.pitch - extent.width) {
    throw CallFailure{
        cudaErrorInvalidValue,
        fmt::format("rows of {} texels, {} bytes, from byte {} do not fit a pitch of {}", texels,
                    extent.width, end.x, pointer.pitch),
        "With an array the extent is in texels, and the pitch is in bytes."};
  }
  if (extent.depth > 1 && extent.height > pointer.height) {
    throw CallFailure{cudaErrorInvalidPitchValue,
                      fmt::format("the extent has {} rows, and the pointer's ysize is {}",
                                  extent.height, pointer.height)};
  }
}

}  // namespace

Rows rows_of(Address start, std::uint64_t pitch, Extent extent, CudaError error) {
  if (extent.width > pitch && (extent.height > 1 || extent.depth > 1)) {
    throw CallFailure{
        error, fmt::format("rows are {} bytes wide, but only {} bytes apart", extent.width, pitch),
        "The pitch and the width are both in bytes."};
  }
  return {start, pitch};
}

Rows slices_of(PitchedPointer pointer, Extent extent, CudaError error) {
  Rows rows = rows_of(pointer.start, pointer.pitch, extent, error);
  if ((extent.depth > 1 && extent.height > pointer.height) ||
      __builtin_mul_overflow(pointer.pitch, pointer.height, &rows.slice_pitch)) {
    throw CallFailure{
        cudaErrorInvalidValue,
        fmt::format("the extent has {} rows, and a slice has {}", extent.height, pointer.height)};
  }
  return rows;
}

Rows rows_in_array(const CudaArray& array, ArrayPlace corner, Extent extent) {
  const TextureLevel& level = array.storage.base;
  const std::uint64_t texel_bytes = array.storage.format.bytes();
  const auto require_inside = [&](std::uint64_t first, std::uint64_t count, std::uint64_t size,
                                  const char* unit) {
    if (first <= size && count <= size - first) return;
    throw CallFailure{
        cudaErrorInvalidValue,
        fmt::format("it covers {} {}{} of {}, which has {}", count, unit,
                    first == 0 ? "" : fmt::format(" from {}", first), array.name, size),
        "An array's extent is in texels, and so is that of a cudaMemcpy3D with an array. The other "
        "copies take widths in bytes, and heights in rows."};
  };
  require_inside(corner.x, extent.width, level.width * texel_bytes, "bytes of a row");
  require_inside(corner.y, extent.height, level.height, "rows");
  require_inside(corner.z, extent.depth, level.slices, "slices");
  return {level.row(corner.y, corner.z) + corner.x, level.pitch, level.slice_bytes()};
}

void require_array_direction(Direction direction, bool to_array, bool from_array, CudaError error) {
  if (direction == Direction::device_to_device || direction == Direction::inferred) return;
  if ((to_array && direction != Direction::host_to_device) ||
      (from_array && direction != Direction::device_to_host)) {
    throw CallFailure{error, "the direction has the array on the host's side",
                      "A CUDA array is in device memory."};
  }
}

void copy_volume(Session& session, const VolumeCopy& copy, CopyMode mode) {
  std::uint64_t unit = 0;  // Of the extent's width.
  for (const VolumeCopy::End* end : {&copy.to, &copy.from}) {
    if (end->array == 0) continue;
    if (end->pointer.start != 0) {
      throw CallFailure{cudaErrorInvalidValue, "one end has both an array and a pointer",
                        "Start from zeros: cudaMemcpy3DParms parameters = {};"};
    }
    const std::uint64_t texel_bytes = session.arrays.array(end->array).storage.format.bytes();
    if (unit != 0 && unit != texel_bytes)
      throw CallFailure{cudaErrorInvalidValue, "the two arrays have texels of different sizes"};
    unit = texel_bytes;
  }
  Direction direction = copy.direction;
  if (unit != 0 && direction == Direction::host_to_host) {
    session.report(
        {.kind = FindingKind::api_misuse,
         .where = session.here(),
         .message = "the copy says cudaMemcpyHostToHost, and an array is in device memory",
         .advice = "Set the kind: zeros mean cudaMemcpyHostToHost."});
    direction = Direction::inferred;
  }
  require_array_direction(direction, copy.to.array != 0, copy.from.array != 0,
                          cudaErrorInvalidValue);
  const auto in_bytes = [unit](std::uint64_t texels) {
    return unit == 0 ? texels : std::min<std::uint64_t>(texels, UINT64_MAX / unit) * unit;
  };
  const Extent extent{in_bytes(copy.extent.width), copy.extent.height, copy.extent.depth};
  const auto corner_of = [&](const VolumeCopy::End& end) {
    if (end.array != 0)
      return rows_in_array(session.arrays.array(end.array), {in_bytes(end.x), end.y, end.z},
                           extent);
    if (unit != 0) require_room_beside_array(end, extent, copy.extent.width);
    Rows rows = slices_of(end.pointer, extent, cudaErrorInvalidPitchValue);
    rows.start += end.z * rows.slice_pitch + end.y * rows.pitch + end.x;
    return rows;
  };
  const Rows to = corner_of(copy.to);
  copy_memory(session, to, corner_of(copy.from), extent, direction, mode);
}

}  // namespace workbook::runtime
