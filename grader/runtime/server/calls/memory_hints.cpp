// Calls that on a GPU change only speed: where managed memory lies, and how pools keep theirs.
#include "runtime/server/handler.hpp"

namespace workbook::runtime::calls {
namespace {

constexpr Handle kDefaultPool = 0x80;

/// A cudaMemLocation. Before CUDA 13, the calls without `_v2` take a device's number instead.
struct Location {
  std::int32_t type, id;
};

void require_location(Location location) {
  constexpr std::int32_t kDevice = 1, kLastType = 4;
  if (location.type < kDevice || location.type > kLastType) {
    throw CallFailure{cudaErrorInvalidValue, "the location's type is not set"};
  }
  if (location.type == kDevice) require_device(location.id);
}

Location location_of_device(int device) {
  constexpr int kCpuDeviceId = -1;
  return device == kCpuDeviceId ? Location{2, 0} : Location{1, device};
}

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

void prefetch(Session& session, Address start, Size bytes, Location location, Handle stream) {
  require_managed(session, start, bytes);
  require_location(location);
  session.timeline.submit(session.stream(stream), session.call);
}

void advise(const Session& session, Address start, Size bytes, int advice, Location location) {
  constexpr int kSetPreferredLocation = 3, kSetAccessedBy = 5, kUnsetAccessedBy = 6;
  require_managed(session, start, bytes);
  if (advice < 1 || advice > kUnsetAccessedBy) {
    throw CallFailure{cudaErrorInvalidValue, "the advice is not a cudaMemoryAdvise"};
  }
  if (advice == kSetPreferredLocation || advice >= kSetAccessedBy) require_location(location);
}

void require_pool(Handle pool) {
  if (pool != kDefaultPool) throw CallFailure{cudaErrorInvalidValue, "there is no such pool"};
}

}  // namespace

const Handler cudaMemPrefetchAsync = [](Session& session, Address start, Size bytes,
                                        Location location, Handle fourth, Handle fifth) {
  if (takes_device_numbers(session)) {
    prefetch(session, start, bytes, location_of_device(location.type), fourth);
  } else {
    prefetch(session, start, bytes, location, fifth);
  }
};

const Handler cudaMemPrefetchAsync_v2 =
    [](Session& session, Address start, Size bytes, Location location, std::uint32_t /*flags*/,
       Handle stream) { prefetch(session, start, bytes, location, stream); };

const Handler cudaMemAdvise = [](Session& session, Address start, Size bytes, int advice,
                                 Location location) {
  advise(session, start, bytes, advice,
         takes_device_numbers(session) ? location_of_device(location.type) : location);
};

const Handler cudaMemAdvise_v2 = [](Session& session, Address start, Size bytes, int advice,
                                    Location location) {
  advise(session, start, bytes, advice, location);
};

const Handler cudaStreamAttachMemAsync = [](Session& session, Handle stream, Address start,
                                            Size bytes, std::uint32_t flags) {
  require_known_flags(flags, 0x7);
  require_managed(session, start, bytes);
  session.timeline.submit(session.stream(stream), session.call);
};

const Handler cudaDeviceGetDefaultMemPool = [](Session& session, Address result, int device) {
  require_device(device);
  session.write(result, kDefaultPool);
};
const Handler cudaDeviceGetMemPool = cudaDeviceGetDefaultMemPool;

const Handler cudaMemPoolTrimTo = [](Session& /*session*/, Handle pool) { require_pool(pool); };
const Handler cudaMemPoolSetAttribute = cudaMemPoolTrimTo;

}  // namespace workbook::runtime::calls
