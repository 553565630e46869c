// The many spellings of copying and filling memory.
#include <fmt/core.h>

#include "runtime/server/copy_shapes.hpp"
#include "runtime/server/handler.hpp"

namespace workbook::runtime::calls {
namespace {

constexpr CopyMode kSynchronous{};

CopyMode in_stream(Handle stream) { return {stream, true}; }

void copy_plane(Session& session, Rows to, Rows from, Extent extent, Direction direction,
                CopyMode mode) {
  if (extent.height == 1 && to.pitch != 0 && extent.width > to.pitch) {
    throw CallFailure{cudaErrorInvalidValue, "the row is wider than the destination's pitch",
                      "The pitch and the width are both in bytes."};
  }
  const Rows target = rows_of(to.start, to.pitch, extent, cudaErrorInvalidPitchValue);
  const Rows source = rows_of(from.start, from.pitch, extent, cudaErrorInvalidPitchValue);
  copy_memory(session, target, source, extent, direction, mode);
}

void fill_plane(Session& session, Rows to, int value, Extent extent, CopyMode mode) {
  fill_memory(session, rows_of(to.start, to.pitch, extent, cudaErrorInvalidValue), value, extent,
              mode);
}

void fill_volume(Session& session, Address pointer, int value, Address extent_address,
                 CopyMode mode) {
  const auto extent = session.read<Extent>(extent_address);
  const Rows to = slices_of(session.read<PitchedPointer>(pointer), extent, cudaErrorInvalidValue);
  fill_memory(session, to, value, extent, mode);
}

/// `natural` is the direction between the host and this symbol.
Rows in_symbol(Session& session, Address symbol, Size offset, Size bytes, Direction direction,
               Direction natural) {
  const Array variable = session.modules.variable(symbol);
  if (offset > variable.bytes || bytes > variable.bytes - offset) {
    throw CallFailure{cudaErrorInvalidValue,
                      fmt::format("it covers {} bytes from byte {} of {}, which has {}", bytes,
                                  offset, variable.name, variable.bytes)};
  }
  if (direction != natural && direction != Direction::device_to_device &&
      direction != Direction::inferred) {
    throw CallFailure{cudaErrorInvalidMemcpyDirection,
                      fmt::format("the direction has {} on the host's side", variable.name)};
  }
  return {variable.address + offset};
}

void copy_to_symbol(Session& session, Address symbol, Address from, Size bytes, Size offset,
                    Direction direction, CopyMode mode) {
  const Rows to = in_symbol(session, symbol, offset, bytes, direction, Direction::host_to_device);
  copy_memory(session, to, {from}, {bytes}, direction, mode);
}

void copy_from_symbol(Session& session, Address to, Address symbol, Size bytes, Size offset,
                      Direction direction, CopyMode mode) {
  const Rows from = in_symbol(session, symbol, offset, bytes, direction, Direction::device_to_host);
  copy_memory(session, {to}, from, {bytes}, direction, mode);
}

void copy_between_devices(Session& session, Address to, int to_device, Address from,
                          int from_device, Size bytes, CopyMode mode) {
  require_device(to_device);
  require_device(from_device);
  copy_memory(session, {to}, {from}, {bytes}, Direction::device_to_device, mode);
}

}  // namespace

const Handler cudaMemcpy = [](Session& session, Address to, Address from, Size bytes,
                              Direction direction) {
  copy_memory(session, {to}, {from}, {bytes}, direction, kSynchronous);
};

const Handler cudaMemcpyAsync = [](Session& session, Address to, Address from, Size bytes,
                                   Direction direction, Handle stream) {
  copy_memory(session, {to}, {from}, {bytes}, direction, in_stream(stream));
};

const Handler cudaMemcpy2D = [](Session& session, Address to, Size to_pitch, Address from,
                                Size from_pitch, Size width, Size height, Direction direction) {
  copy_plane(session, {to, to_pitch}, {from, from_pitch}, {width, height}, direction, kSynchronous);
};

const Handler cudaMemcpy2DAsync = [](Session& session, Address to, Size to_pitch, Address from,
                                     Size from_pitch, Size width, Size height, Direction direction,
                                     Handle stream) {
  copy_plane(session, {to, to_pitch}, {from, from_pitch}, {width, height}, direction,
             in_stream(stream));
};

const Handler cudaMemcpy3D = [](Session& session, Address parameters) {
  copy_volume(session, session.read<VolumeCopy>(parameters), kSynchronous);
};

const Handler cudaMemcpy3DAsync = [](Session& session, Address parameters, Handle stream) {
  copy_volume(session, session.read<VolumeCopy>(parameters), in_stream(stream));
};

const Handler cudaMemcpyPeer = [](Session& session, Address to, int to_device, Address from,
                                  int from_device, Size bytes) {
  copy_between_devices(session, to, to_device, from, from_device, bytes, kSynchronous);
};

const Handler cudaMemcpyPeerAsync = [](Session& session, Address to, int to_device, Address from,
                                       int from_device, Size bytes, Handle stream) {
  copy_between_devices(session, to, to_device, from, from_device, bytes, in_stream(stream));
};

const Handler cudaMemcpyToSymbol = [](Session& session, Address symbol, Address from, Size bytes,
                                      Size offset, Direction direction) {
  copy_to_symbol(session, symbol, from, bytes, offset, direction, kSynchronous);
};

const Handler cudaMemcpyToSymbolAsync = [](Session& session, Address symbol, Address from,
                                           Size bytes, Size offset, Direction direction,
                                           Handle stream) {
  copy_to_symbol(session, symbol, from, bytes, offset, direction, in_stream(stream));
};

const Handler cudaMemcpyFromSymbol = [](Session& session, Address to, Address symbol, Size bytes,
                                        Size offset, Direction direction) {
  copy_from_symbol(session, to, symbol, bytes, offset, direction, kSynchronous);
};

const Handler cudaMemcpyFromSymbolAsync = [](Session& session, Address to, Address symbol,
                                             Size bytes, Size offset, Direction direction,
                                             Handle stream) {
  copy_from_symbol(session, to, symbol, bytes, offset, direction, in_stream(stream));
};

const Handler cudaGetSymbolAddress = [](Session& session, Address result, Address symbol) {
  session.write(result, session.modules.variable(symbol).address);
};

const Handler cudaGetSymbolSize = [](Session& session, Address result, Address symbol) {
  session.write(result, session.modules.variable(symbol).bytes);
};

const Handler cudaMemset = [](Session& session, Address to, int value, Size bytes) {
  fill_memory(session, {to}, value, {bytes}, kSynchronous);
};

const Handler cudaMemsetAsync = [](Session& session, Address to, int value, Size bytes,
                                   Handle stream) {
  fill_memory(session, {to}, value, {bytes}, in_stream(stream));
};

const Handler cudaMemset2D = [](Session& session, Address to, Size pitch, int value, Size width,
                                Size height) {
  fill_plane(session, {to, pitch}, value, {width, height}, kSynchronous);
};

const Handler cudaMemset2DAsync = [](Session& session, Address to, Size pitch, int value,
                                     Size width, Size height, Handle stream) {
  fill_plane(session, {to, pitch}, value, {width, height}, in_stream(stream));
};

const Handler cudaMemset3D = [](Session& session, Address to, int value, Address extent) {
  fill_volume(session, to, value, extent, kSynchronous);
};

const Handler cudaMemset3DAsync = [](Session& session, Address to, int value, Address extent,
                                     Handle stream) {
  fill_volume(session, to, value, extent, in_stream(stream));
};

}  // namespace workbook::runtime::calls
