// The many spellings of copying to, from and between CUDA arrays.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/server/copy_shapes.hpp"
#include "runtime/server/handler.hpp"

namespace workbook::runtime::calls {
namespace {

/// An end of a copy: a place in an array, or else in memory.
struct ArrayCopyEnd {
  const CudaArray* array = nullptr;
  ArrayPlace place;
  Rows memory;

  Size row_bytes() const { return Size{array->storage.base.width} * array->storage.format.bytes(); }
  Rows rows(Extent extent) const {
    if (array != nullptr) return rows_in_array(*array, place, extent);
    if (extent.height == 1 && memory.pitch != 0 && extent.width > memory.pitch) {
      throw CallFailure{cudaErrorInvalidValue, "the row is wider than its pitch",
                        "The pitch and the width are both in bytes."};
    }
    return rows_of(memory.start, memory.pitch, extent, cudaErrorInvalidPitchValue);
  }
};

ArrayCopyEnd in_array(const Session& session, Handle array, Size x, Size y) {
  return {&session.arrays.array(array), {x, y}};
}

ArrayCopyEnd in_memory(Address start, Size pitch = 0) { return {.memory = {start, pitch}}; }

void note_width_in_texels(Session& session, const ArrayCopyEnd& end, Extent extent) {
  if (end.array == nullptr || end.place.x != 0 || extent.width == end.row_bytes()) return;
  const TextureLevel& level = end.array->storage.base;
  if (extent.width != level.width || extent.height != level.height) return;
  session.report({.kind = FindingKind::api_misuse,
                  .severity = Severity::note,
                  .where = session.here(),
                  .message = fmt::format("this covers only {} of the {} bytes in each row of {}",
                                         extent.width, end.row_bytes(), end.array->name),
                  .advice = "The width and the pitch are in bytes. Do they lack a sizeof?"});
}

void copy_rectangle(Session& session, const ArrayCopyEnd& to, const ArrayCopyEnd& from,
                    Extent extent, Direction direction, CopyMode mode = {}) {
  require_array_direction(direction, to.array != nullptr, from.array != nullptr);
  if (extent.width == 0 || extent.height == 0) return;
  const Rows target = to.rows(extent), source = from.rows(extent);
  note_width_in_texels(session, to.array != nullptr ? to : from, extent);
  copy_memory(session, target, source, extent, direction, mode);
}

void require_room_for_run(const ArrayCopyEnd& end, Size bytes) {
  if (end.array == nullptr) return;
  rows_in_array(*end.array, end.place, {1});
  const Size left = (end.array->storage.base.height - end.place.y) * end.row_bytes() - end.place.x;
  if (bytes <= left) return;
  throw CallFailure{
      cudaErrorInvalidValue,
      fmt::format("it covers {} bytes of {}, which has {} from that place on", bytes,
                  end.array->name, left),
      "This call reaches only one slice. Copy a 3D or layered array with cudaMemcpy3D."};
}

/// The deprecated calls take an array's rows as one run of bytes.
void copy_run(Session& session, ArrayCopyEnd to, ArrayCopyEnd from, Size bytes, Direction direction,
              CopyMode mode = {}) {
  require_array_direction(direction, to.array != nullptr, from.array != nullptr);
  if (bytes == 0) return;
  require_room_for_run(to, bytes);
  require_room_for_run(from, bytes);
  while (bytes != 0) {
    Extent extent{bytes};
    for (const ArrayCopyEnd* end : {&to, &from}) {
      if (end->array != nullptr)
        extent.width = std::min(extent.width, end->row_bytes() - end->place.x);
    }
    const auto spans_rows = [&](const ArrayCopyEnd& end) {
      return end.array == nullptr || extent.width == end.row_bytes();
    };
    if (spans_rows(to) && spans_rows(from)) extent.height = bytes / extent.width;
    to.memory.pitch = from.memory.pitch = extent.width;
    copy_memory(session, to.rows(extent), from.rows(extent), extent, direction, mode);
    const Size done = extent.width * extent.height;
    for (ArrayCopyEnd* end : {&to, &from}) {
      end->memory.start += done;
      if (end->array == nullptr) continue;
      const Size x = end->place.x + done;
      end->place = {x % end->row_bytes(), end->place.y + x / end->row_bytes()};
    }
    bytes -= done;
  }
}

void copy_volume_between_devices(Session& session, Address parameters, CopyMode mode) {
  struct PeerCopy {
    struct {
      VolumeCopy::End end;
      std::int32_t device;
    } from, to;
    Extent extent;
  };
  const auto peer = session.read<PeerCopy>(parameters);
  require_device(peer.from.device);
  require_device(peer.to.device);
  copy_volume(session, {peer.from.end, peer.to.end, peer.extent, Direction::device_to_device},
              mode);
}

}  // namespace

const Handler cudaMemcpy2DToArray = [](Session& session, Handle to, Size x, Size y, Address from,
                                       Size pitch, Size width, Size height, Direction direction) {
  copy_rectangle(session, in_array(session, to, x, y), in_memory(from, pitch), {width, height},
                 direction);
};

const Handler cudaMemcpy2DToArrayAsync = [](Session& session, Handle to, Size x, Size y,
                                            Address from, Size pitch, Size width, Size height,
                                            Direction direction, Handle stream) {
  copy_rectangle(session, in_array(session, to, x, y), in_memory(from, pitch), {width, height},
                 direction, {stream, true});
};

const Handler cudaMemcpy2DFromArray = [](Session& session, Address to, Size pitch, Handle from,
                                         Size x, Size y, Size width, Size height,
                                         Direction direction) {
  copy_rectangle(session, in_memory(to, pitch), in_array(session, from, x, y), {width, height},
                 direction);
};

const Handler cudaMemcpy2DFromArrayAsync = [](Session& session, Address to, Size pitch, Handle from,
                                              Size x, Size y, Size width, Size height,
                                              Direction direction, Handle stream) {
  copy_rectangle(session, in_memory(to, pitch), in_array(session, from, x, y), {width, height},
                 direction, {stream, true});
};

const Handler cudaMemcpy2DArrayToArray = [](Session& session, Handle to, Size to_x, Size to_y,
                                            Handle from, Size x, Size y, Size width, Size height,
                                            Direction direction) {
  copy_rectangle(session, in_array(session, to, to_x, to_y), in_array(session, from, x, y),
                 {width, height}, direction);
};

const Handler cudaMemcpyToArray = [](Session& session, Handle to, Size x, Size y, Address from,
                                     Size bytes, Direction direction) {
  copy_run(session, in_array(session, to, x, y), in_memory(from), bytes, direction);
};

const Handler cudaMemcpyToArrayAsync = [](Session& session, Handle to, Size x, Size y, Address from,
                                          Size bytes, Direction direction, Handle stream) {
  copy_run(session, in_array(session, to, x, y), in_memory(from), bytes, direction, {stream, true});
};

const Handler cudaMemcpyFromArray = [](Session& session, Address to, Handle from, Size x, Size y,
                                       Size bytes, Direction direction) {
  copy_run(session, in_memory(to), in_array(session, from, x, y), bytes, direction);
};

const Handler cudaMemcpyFromArrayAsync = [](Session& session, Address to, Handle from, Size x,
                                            Size y, Size bytes, Direction direction,
                                            Handle stream) {
  copy_run(session, in_memory(to), in_array(session, from, x, y), bytes, direction, {stream, true});
};

const Handler cudaMemcpyArrayToArray = [](Session& session, Handle to, Size to_x, Size to_y,
                                          Handle from, Size x, Size y, Size bytes,
                                          Direction direction) {
  copy_run(session, in_array(session, to, to_x, to_y), in_array(session, from, x, y), bytes,
           direction);
};

const Handler cudaMemcpy3DPeer = [](Session& session, Address parameters) {
  copy_volume_between_devices(session, parameters, {});
};

const Handler cudaMemcpy3DPeerAsync = [](Session& session, Address parameters, Handle stream) {
  copy_volume_between_devices(session, parameters, {stream, true});
};

}  // namespace workbook::runtime::calls
