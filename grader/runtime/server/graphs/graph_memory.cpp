#include "runtime/server/graphs/graph_memory.hpp"

#include <fmt/core.h>

#include <iterator>

#include "runtime/server/call_failure.hpp"

namespace workbook::runtime {

std::shared_ptr<GraphAllocation> GraphMemory::adopt(Address start) {
  ProgramAllocation& made = memory_.starting_at(start);
  made.pooled = true;
  const auto allocation =
      std::make_shared<GraphAllocation>(GraphAllocation{start, made.bytes, made.name, made.call});
  make_dormant(*allocation);
  return allocations_[start] = allocation;
}

GraphAllocation* GraphMemory::at(Address address) const {
  const auto next = allocations_.upper_bound(address);
  if (next == allocations_.begin()) return nullptr;
  GraphAllocation& allocation = *std::prev(next)->second;
  return address - allocation.start < allocation.bytes ? &allocation : nullptr;
}

Finding GraphMemory::misuse_of(const GraphAllocation& allocation) {
  const bool freed = allocation.freed_by != 0;
  return {.kind = FindingKind::invalid_pointer,
          .other = {kHostCallFile, freed ? allocation.freed_by : allocation.call},
          .message = fmt::format("{} has {}", allocation.name,
                                 freed ? "been freed" : "not been allocated yet"),
          .advice =
              "A graph's memory is there only after a launch has reached the node that allocates "
              "it, and until it is freed. Order each use between the two."};
}

void GraphMemory::require_live(Address address) const {
  const GraphAllocation* allocation = at(address);
  if (allocation == nullptr || allocation->is_live) return;
  const Finding misuse = misuse_of(*allocation);
  throw CallFailure{
      .message = misuse.message, .advice = misuse.advice, .other_call = misuse.other.line};
}

void GraphMemory::make_live(GraphAllocation& allocation) {
  if (!allocation.is_live) pool.take(allocation.bytes);
  allocation.is_live = true;
  memory_.starting_at(allocation.start).call = allocation.call;
  causes_.unwritten.erase(allocation.name);
}

// With no call it is no leak, and a kernel's loads from it are of unwritten memory.
void GraphMemory::make_dormant(GraphAllocation& allocation) {
  allocation.is_live = false;
  memory_.starting_at(allocation.start).call = 0;
  const Finding misuse = misuse_of(allocation);
  causes_.unwritten[allocation.name] = misuse.message + ". " + misuse.advice;
}

void GraphMemory::free(GraphAllocation& allocation, int call) {
  pool.used -= allocation.bytes;
  allocation.freed_by = call;
  device_.set_written(allocation.start, allocation.bytes, false);
  make_dormant(allocation);
}

void GraphMemory::collect() {
  std::erase_if(allocations_, [&](const auto& entry) {
    if (entry.second->is_live || entry.second.use_count() > 1) return false;
    causes_.unwritten.erase(entry.second->name);
    memory_.release(entry.first);
    return true;
  });
}

void GraphMemory::reset() {
  for (const auto& [start, allocation] : allocations_) {
    if (!allocation->is_live) memory_.release(start);
  }
  allocations_.clear();
  pool = {};
}

}  // namespace workbook::runtime
