// Calls that on a GPU change only speed: where managed memory lies.
#include "runtime/server/handler.hpp"

namespace workbook::runtime::calls {
namespace {

MemoryLocation location_of_device(int device) {
  constexpr int kCpuDeviceId = -1;
  return device == kCpuDeviceId ? MemoryLocation{2, 0} : MemoryLocation{1, device};
}

/// Before CUDA 13, the calls without `_v2` take a device's number for a location.
bool takes_device_numbers(const Session& session) { return session.modules.cuda_version() < 13000; }

void require_managed(const Session& session, Address start, Size bytes) {
  const ProgramAllocation* allocation = session.memory.allocation_at(start);
  if (allocation == nullptr || allocation->kind != MemoryKind::managed) {
    throw CallFailure{cudaErrorInvalidValue, "the pointer is not to managed memory",
                      "It must come from cudaMallocManaged, or be to a __managed__ variable."};
  }
  // The driver works on whole pages.
  if (bytes > page_end(allocation->end()) - start) {
    throw CallFailure{cudaErrorInvalidValue, "the range runs past the end of the allocation"};
  }
}

void take_turn(Session& session, Handle handle) {
  Stream& stream = session.stream(handle);
  session.captures.require_outside(
      stream, "A graph has no node for it. Call it outside the capture, before cudaGraphLaunch.");
  session.enqueue(stream, {NodeType::empty,
                           [&session](Stream& in) { session.timeline.submit(in, session.call); }});
}

void prefetch(Session& session, Address start, Size bytes, MemoryLocation location, Handle stream) {
  require_managed(session, start, bytes);
  require_location(location);
  take_turn(session, stream);
}

void advise(const Session& session, Address start, Size bytes, int advice,
            MemoryLocation location) {
  constexpr int kSetPreferredLocation = 3, kSetAccessedBy = 5, kUnsetAccessedBy = 6;
  require_managed(session, start, bytes);
  if (advice < 1 || advice > kUnsetAccessedBy) {
    throw CallFailure{cudaErrorInvalidValue, "the advice is not a cudaMemoryAdvise"};
  }
  if (advice == kSetPreferredLocation || advice >= kSetAccessedBy) require_location(location);
}

}  // namespace

const Handler cudaMemPrefetchAsync = [](Session& session, Address start, Size bytes,
                                        MemoryLocation location, Handle fourth, Handle fifth) {
  if (takes_device_numbers(session)) {
    prefetch(session, start, bytes, location_of_device(location.type), fourth);
  } else {
    prefetch(session, start, bytes, location, fifth);
  }
};

const Handler cudaMemPrefetchAsync_v2 = [](Session& session, Address start, Size bytes,
                                           MemoryLocation location, std::uint32_t /*flags*/,
                                           Handle stream) {
  prefetch(session, start, bytes, location, stream);
};

const Handler cudaMemAdvise = [](Session& session, Address start, Size bytes, int advice,
                                 MemoryLocation location) {
  advise(session, start, bytes, advice,
         takes_device_numbers(session) ? location_of_device(location.type) : location);
};

const Handler cudaMemAdvise_v2 = [](Session& session, Address start, Size bytes, int advice,
                                    MemoryLocation location) {
  advise(session, start, bytes, advice, location);
};

const Handler cudaStreamAttachMemAsync = [](Session& session, Handle stream, Address start,
                                            Size bytes, std::uint32_t flags) {
  require_known_flags(flags, 0x7);
  require_managed(session, start, bytes);
  take_turn(session, stream);
};

}  // namespace workbook::runtime::calls
