// Memory that graphs allocate. Its address is fixed as its node is made, and the device has it from
// then on; but the program may use it only from each run of that node until it is freed.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "runtime/server/allocations.hpp"
#include "runtime/server/known_causes.hpp"
#include "runtime/server/memory_pools.hpp"

namespace workbook::runtime {

struct GraphAllocation {
  Address start = 0;
  std::uint64_t bytes = 0;
  std::string name;
  int call = 0;      ///< That made its node.
  int freed_by = 0;  ///< The last call or node to free it.
  bool is_live = false;
};

/// A cudaMemAllocNodeParams.
struct AllocationParameters {
  PoolProperties properties;
  Address accesses;
  std::uint64_t access_count, bytes;
  Address start;
};

struct AllocationNode {
  AllocationParameters parameters;
  std::shared_ptr<GraphAllocation> allocation;
};

class GraphMemory {
 public:
  GraphMemory(Device& device, Allocations& memory, KnownCauses& causes)
      : device_(device), memory_(memory), causes_(causes) {}

  /// Takes over a new allocation, for as long as it is live or the result is held.
  std::shared_ptr<GraphAllocation> adopt(Address start);
  /// The one that holds `address`, or null.
  GraphAllocation* at(Address address) const;
  /// Throws CallFailure if `address` lies in one that is not live.
  void require_live(Address address) const;
  /// For a use of one that is not live.
  static Finding misuse_of(const GraphAllocation& allocation);

  void make_live(GraphAllocation& allocation);
  void free(GraphAllocation& allocation, int call);
  /// Releases those that nothing can use again.
  void collect();
  /// The live ones have been released.
  void reset();

  MemoryPool pool;

 private:
  void make_dormant(GraphAllocation& allocation);

  Device& device_;
  Allocations& memory_;
  KnownCauses& causes_;
  std::map<Address, std::shared_ptr<GraphAllocation>> allocations_;
};

}  // namespace workbook::runtime
