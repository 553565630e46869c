#include "runtime/server/allocations.hpp"

#include <algorithm>
#include <iterator>

#include "runtime/server/call_failure.hpp"
#include "storage/error.hpp"

namespace workbook::runtime {
namespace {

constexpr std::size_t kMostAllocations = 1 << 20;
constexpr std::byte kSlackByte{0xa5};

std::span<std::byte> slack_of(const ProgramAllocation& allocation) {
  return allocation.pages.bytes.subspan(allocation.storage.data() - allocation.pages.bytes.data() +
                                        allocation.bytes);
}

}  // namespace

bool ProgramAllocation::was_overrun() const {
  if (!is_mapped() || pages.bytes.empty()) return false;
  const auto slack = slack_of(*this);
  return std::any_of(slack.begin(), slack.end(), [](std::byte b) { return b != kSlackByte; });
}

bool Allocations::share(ProgramAllocation& allocation, DevicePointer address) {
  const std::uint64_t lead = address - page_start(address);
  const auto pages = file_.take(lead + allocation.bytes);
  if (const MemoryBudget* budget = device_.memory_budget();
      !pages && budget != nullptr && budget->cap != 0)
    budget->refuse(allocation.name, allocation.bytes);
  if (!pages) return false;
  allocation.pages = *pages;
  allocation.storage = pages->bytes.subspan(lead, allocation.bytes);
  const auto slack = slack_of(allocation);
  std::fill(slack.begin(), slack.end(), kSlackByte);
  device_.share_with_host(address, allocation.storage);
  return true;
}

bool Allocations::map_into_program(ProgramAllocation& allocation) {
  if (!share(allocation, allocation.start)) return false;
  link_.add({Action::map, 0, page_start(allocation.start), allocation.pages.bytes.size(),
             allocation.pages.offset});
  return link_.flush();
}

std::optional<Address> Allocations::allocate(MemoryKind kind, std::uint64_t bytes,
                                             const std::string& name, int call,
                                             std::uint32_t flags) {
  if (allocations_.size() >= kMostAllocations) return std::nullopt;
  const auto start = device_.allocate(bytes, name, 0);
  if (!start) return std::nullopt;
  // The program may have claimed this very address as registered memory.
  if (allocations_.contains(*start)) release(*start);
  ProgramAllocation& allocation = allocations_[*start] = {kind, *start, bytes, name, call, flags};
  if (!allocation.is_mapped()) return start;
  if (map_into_program(allocation)) {
    allocation.own_pages = {page_start(*start), page_end(allocation.end())};
    poisoned_.add(*start, allocation.storage);
    return start;
  }
  allocation.kind = MemoryKind::device;  // There is no mapping to undo.
  release(*start);
  return std::nullopt;
}

// A GPU's driver packs variables together, so those that share a page are mapped as one.
bool Allocations::manage(std::vector<Array> variables) {
  std::erase_if(variables,
                [&](const Array& known) { return allocations_.contains(known.address); });
  std::sort(variables.begin(), variables.end(),
            [](const Array& a, const Array& b) { return a.address < b.address; });
  for (auto next = variables.begin(); next != variables.end();) {
    const Address start = page_start(next->address);
    Address end = start + 1;
    auto last = next;
    for (; last != variables.end() && page_start(last->address) < end; ++last) {
      end = page_end(last->address + last->bytes);
    }
    const auto pages = file_.take(end - start);
    if (!pages) return false;
    for (; next != last; ++next) {
      ProgramAllocation& allocation = allocations_[next->address] = {
          MemoryKind::managed, next->address, next->bytes, next->name};
      allocation.storage = pages->bytes.subspan(next->address - start, next->bytes);
      allocation.own_pages = {page_start(allocation.start), page_end(allocation.end())};
      device_.share_with_host(allocation.start, allocation.storage);
    }
    link_.add({Action::map, 0, start, pages->bytes.size(), pages->offset});
  }
  return link_.flush();
}

bool Allocations::register_range(Address start, std::uint64_t bytes, const std::string& name,
                                 int call, std::uint32_t flags, HostExtent array) {
  const auto next = allocations_.lower_bound(start);
  if (allocations_.size() >= kMostAllocations || allocation_at(start) != nullptr ||
      (next != allocations_.end() && next->first - start < bytes)) {
    return false;
  }
  ProgramAllocation& allocation =
      allocations_[start] = {MemoryKind::registered, start, bytes, name, call, flags};
  allocation.mirror = device_.allocate(bytes, name, 0).value_or(0);
  const bool is_padded = array.storage == HostExtent::Storage::heap &&
                         array.bytes >= page_bytes() && bytes >= array.bytes;
  const Address end = page_start(start + (is_padded ? page_end(array.bytes) : bytes));
  if (allocation.mirror != 0 && page_end(start) < end)
    allocation.own_pages = {page_end(start), end};
  return true;
}

void Allocations::release(Address start) {
  const ProgramAllocation allocation = allocations_.extract(start).mapped();
  poisoned_.remove(start);
  if (allocation.kind != MemoryKind::registered) device_.release(start);
  if (allocation.mirror != 0) {
    device_.release(allocation.mirror);
    mirrored_.erase(allocation.mirror);
  }
  if (!allocation.pages.bytes.empty()) file_.give_back(allocation.pages);
  if (allocation.is_mapped())
    link_.add({Action::unmap, 0, page_start(start), allocation.pages.bytes.size()});
}

void Allocations::charge_host(std::uint64_t heap_bytes, std::uint64_t static_bytes) {
  constexpr std::uint64_t kMostBelieved = std::uint64_t{1} << 48;  // So that no sum overflows.
  statics_.set(std::min(static_bytes, kMostBelieved));
  heap_.set(std::min(heap_bytes, kMostBelieved));
}

const ProgramAllocation* Allocations::allocation_at(Address address) const {
  const auto next = allocations_.upper_bound(address);
  if (next == allocations_.begin()) return nullptr;
  const ProgramAllocation& allocation = std::prev(next)->second;
  return allocation.holds(address, 1) ? &allocation : nullptr;
}

MemoryKind Allocations::kind_at(Address address) const {
  if (const ProgramAllocation* allocation = allocation_at(address)) return allocation->kind;
  return device_.find(address) ? MemoryKind::device : MemoryKind::pageable;
}

DevicePointer Allocations::device_view(Address address) {
  ProgramAllocation& allocation = allocations_.at(allocation_at(address)->start);
  if (allocation.storage.empty()) {
    if (allocation.mirror == 0 || !share(allocation, allocation.mirror)) {
      throw no_room("the simulator has no room for this registered memory");
    }

    mirrored_[allocation.mirror] = allocation.start;
  }
  return allocation.mirror + (address - allocation.start);
}

Address Allocations::host_view(Address address) const {
  const auto next = mirrored_.upper_bound(address);
  if (next == mirrored_.begin()) return address;
  const auto [mirror, start] = *std::prev(next);
  return address - mirror < allocations_.at(start).bytes ? start + (address - mirror) : address;
}

void Allocations::fill_mirrors() {
  for (const auto& [mirror, start] : mirrored_) {
    link_.fetch_into(allocations_.at(start).storage, start);
  }
  if (!mirrored_.empty()) link_.flush();
}

void Allocations::empty_mirrors(const std::vector<DevicePointer>& touched) {
  constexpr std::uint32_t kReadOnly = 8;
  for (const DevicePointer address : touched) {
    const auto found = mirrored_.find(address);
    if (found == mirrored_.end()) continue;
    const ProgramAllocation& allocation = allocations_.at(found->second);
    if ((allocation.flags & kReadOnly) == 0) link_.store_from(allocation.start, allocation.storage);
  }
}

Allocations::~Allocations() {
  try {
    for (const auto& [start, allocation] : allocations_) {
      if (allocation.mirror != 0) device_.release(allocation.mirror);
      if (allocation.is_mapped()) device_.release(start);
    }
  } catch (const Error&) {
    // A device that has failed touches nothing any more.
  }
}

}  // namespace workbook::runtime
