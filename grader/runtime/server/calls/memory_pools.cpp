// Creating memory pools and asking about them. Allocating from one is in stream_ordered_memory.cpp.
#include "runtime/server/handler.hpp"

namespace workbook::runtime::calls {
namespace {

/// A cudaMemPoolAttr. Those before the threshold are reuse policies, from 1.
enum class PoolAttribute : std::uint32_t {
  threshold = 4,
  reserved,
  reserved_high,
  used,
  used_high
};

std::int32_t* reuse_policy(MemoryPool& pool, PoolAttribute attribute) {
  const std::uint32_t index = static_cast<std::uint32_t>(attribute) - 1;
  return index < pool.reuse_policies.size() ? &pool.reuse_policies[index] : nullptr;
}

Size& pool_figure(MemoryPool& pool, PoolAttribute attribute) {
  switch (attribute) {
    case PoolAttribute::threshold:
      return pool.release_threshold;
    case PoolAttribute::reserved:
      return pool.reserved;
    case PoolAttribute::reserved_high:
      return pool.reserved_high;
    case PoolAttribute::used:
      return pool.used;
    case PoolAttribute::used_high:
      return pool.used_high;
  }
  throw CallFailure{cudaErrorInvalidValue, "there is no such attribute"};
}

void set_pool_figure(MemoryPool& pool, PoolAttribute attribute, Size value) {
  Size& figure = pool_figure(pool, attribute);
  if (attribute == PoolAttribute::used || attribute == PoolAttribute::reserved)
    throw CallFailure{cudaErrorInvalidValue, "the attribute can only be read"};
  if (attribute == PoolAttribute::threshold) {
    figure = value;
  } else if (value != 0) {
    throw CallFailure{cudaErrorInvalidValue, "a high-water mark can only be set to 0"};
  } else {
    figure = attribute == PoolAttribute::used_high ? pool.used : pool.reserved;
  }
}

/// For a cudaGraphMemAttributeType. A graph keeps its memory between launches, so all that is
/// reserved counts as used.
PoolAttribute graph_memory_attribute(std::uint32_t attribute) {
  if (attribute > 3) throw CallFailure{cudaErrorInvalidValue, "there is no such attribute"};
  return attribute % 2 == 0 ? PoolAttribute::reserved : PoolAttribute::reserved_high;
}

constexpr std::int32_t kReadAndWrite = 3;

}  // namespace

const Handler cudaMemPoolCreate = [](Session& session, Address result, Address address) {
  const auto properties = session.read<PoolProperties>(address);
  require_device_pool(properties);
  session.write(result, session.pools.create(properties.most_bytes));
};

const Handler cudaMemPoolDestroy = [](Session& session, Handle pool) {
  session.pools.destroy(pool);
};

const Handler cudaDeviceGetDefaultMemPool = [](Session& session, Address result, int device) {
  require_device(device);
  session.write(result, MemoryPools::kDefault);
};

const Handler cudaDeviceGetMemPool = [](Session& session, Address result, int device) {
  require_device(device);
  session.write(result, session.pools.current);
};

const Handler cudaDeviceSetMemPool = [](Session& session, int device, Handle pool) {
  require_device(device);
  session.pools.pool(pool);
  session.pools.current = pool;
};

const Handler cudaMemPoolTrimTo = [](Session& session, Handle pool, Size kept_bytes) {
  session.pools.pool(pool).trim_to(kept_bytes);
};

const Handler cudaMemPoolGetAttribute = [](Session& session, Handle handle, PoolAttribute attribute,
                                           Address result) {
  MemoryPool& pool = session.pools.pool(handle);
  if (const std::int32_t* policy = reuse_policy(pool, attribute))
    return session.write(result, *policy);
  session.write(result, pool_figure(pool, attribute));
};

const Handler cudaMemPoolSetAttribute = [](Session& session, Handle handle, PoolAttribute attribute,
                                           Address value) {
  MemoryPool& pool = session.pools.pool(handle);
  if (std::int32_t* policy = reuse_policy(pool, attribute)) {
    *policy = session.read<std::int32_t>(value);
  } else {
    set_pool_figure(pool, attribute, session.read<Size>(value));
  }
};

const Handler cudaMemPoolGetAccess = [](Session& session, Address result, Handle pool,
                                        Address address) {
  session.pools.pool(pool);
  const auto location = session.read<MemoryLocation>(address);
  require_location(location);
  session.write(result, location.type == MemoryLocation::kDevice ? kReadAndWrite : 0);
};

const Handler cudaMemPoolSetAccess = [](Session& session, Handle pool, Address list, Size count) {
  struct Access {
    MemoryLocation location;
    std::int32_t flags;
  };
  session.pools.pool(pool);
  for (const Access& access : session.read_array<Access>(list, count)) {
    require_location(access.location);
    if (access.location.type != MemoryLocation::kDevice || access.flags != kReadAndWrite) {
      throw CallFailure{cudaErrorInvalidValue,
                        "the pool's own device, and no other place, reads and writes it"};
    }
  }
};

const Handler cudaDeviceGetGraphMemAttribute = [](Session& session, int device,
                                                  std::uint32_t attribute, Address result) {
  require_device(device);
  session.write(result, pool_figure(session.graph_memory.pool, graph_memory_attribute(attribute)));
};

const Handler cudaDeviceSetGraphMemAttribute = [](Session& session, int device,
                                                  std::uint32_t attribute, Address value) {
  require_device(device);
  set_pool_figure(session.graph_memory.pool, graph_memory_attribute(attribute),
                  session.read<Size>(value));
};

const Handler cudaDeviceGraphMemTrim = [](Session& session, int device) {
  require_device(device);
  session.graph_memory.pool.trim_to(0);
};

}  // namespace workbook::runtime::calls
