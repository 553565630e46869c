#include "runtime/server/allocations.hpp"

#include <algorithm>
#include <iterator>

#include "runtime/server/call_failure.hpp"
#include "storage/error.hpp"

namespace workbook::runtime {
namespace {

constexpr std::size_t kMostBlocks = 1 << 20;
constexpr std::byte kSlackByte{0xa5};

std::span<std::byte> slack_of(const Block& block) {
  return block.pages.bytes.subspan(block.storage.data() - block.pages.bytes.data() + block.bytes);
}

}  // namespace

bool Block::was_overrun() const {
  if (!is_mapped() || pages.bytes.empty()) return false;
  const auto slack = slack_of(*this);
  return std::any_of(slack.begin(), slack.end(), [](std::byte b) { return b != kSlackByte; });
}

bool Allocations::share(Block& block, DevicePointer address) {
  const std::uint64_t lead = address - page_start(address);
  const auto pages = file_.take(lead + block.bytes);
  if (!pages) return false;
  block.pages = *pages;
  block.storage = pages->bytes.subspan(lead, block.bytes);
  const auto slack = slack_of(block);
  std::fill(slack.begin(), slack.end(), kSlackByte);
  device_.share_with_host(address, block.storage);
  return true;
}

bool Allocations::map_into_program(Block& block) {
  if (!share(block, block.start)) return false;
  link_.add(
      {Action::map, 0, page_start(block.start), block.pages.bytes.size(), block.pages.offset});
  return link_.flush();
}

std::optional<Address> Allocations::allocate(MemoryKind kind, std::uint64_t bytes, int call,
                                             std::uint32_t flags) {
  if (blocks_.size() >= kMostBlocks) return std::nullopt;
  const auto start = device_.allocate(bytes, placeholder_name(call), 0);
  if (!start) return std::nullopt;
  // The program may have claimed this very address as registered memory.
  if (blocks_.contains(*start)) release(*start);
  calls_.insert(call);
  Block& block = blocks_[*start] = {kind, *start, bytes, call, flags};
  if (!block.is_mapped() || map_into_program(block)) return start;
  block.kind = MemoryKind::device;  // There is no mapping to undo.
  release(*start);
  return std::nullopt;
}

// A GPU's driver packs variables together, so those that share a page are mapped as one.
bool Allocations::manage(std::vector<Array> variables) {
  std::erase_if(variables, [&](const Array& known) { return blocks_.contains(known.address); });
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
      Block& block = blocks_[next->address] = {MemoryKind::managed, next->address, next->bytes};
      block.storage = pages->bytes.subspan(next->address - start, next->bytes);
      device_.share_with_host(block.start, block.storage);
    }
    link_.add({Action::map, 0, start, pages->bytes.size(), pages->offset});
  }
  return link_.flush();
}

bool Allocations::register_range(Address start, std::uint64_t bytes, int call,
                                 std::uint32_t flags) {
  const auto next = blocks_.lower_bound(start);
  if (blocks_.size() >= kMostBlocks || block_at(start) != nullptr ||
      (next != blocks_.end() && next->first - start < bytes)) {
    return false;
  }
  calls_.insert(call);
  blocks_[start] = {MemoryKind::registered, start, bytes, call, flags};
  return true;
}

void Allocations::release(Address start) {
  const Block block = blocks_.extract(start).mapped();
  if (block.kind != MemoryKind::registered) device_.release(start);
  if (block.mirror != 0) {
    device_.release(block.mirror);
    mirrored_.erase(block.mirror);
  }
  if (!block.pages.bytes.empty()) file_.give_back(block.pages);
  if (block.is_mapped()) link_.add({Action::unmap, 0, page_start(start), block.pages.bytes.size()});
}

const Block* Allocations::block_at(Address address) const {
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) return nullptr;
  const Block& block = std::prev(next)->second;
  return block.holds(address, 1) ? &block : nullptr;
}

MemoryKind Allocations::kind_at(Address address) const {
  if (const Block* block = block_at(address)) return block->kind;
  return device_.find(address) ? MemoryKind::device : MemoryKind::pageable;
}

DevicePointer Allocations::device_view(Address address) {
  Block& block = blocks_.at(block_at(address)->start);
  if (block.mirror == 0) {
    const auto mirror = device_.allocate(block.bytes, placeholder_name(block.call), 0);
    if (mirror && !share(block, *mirror)) device_.release(*mirror);
    if (block.storage.empty()) {
      throw CallFailure{cudaErrorMemoryAllocation,
                        "the simulator has no room for this registered memory", "",
                        FindingKind::unsupported};
    }
    block.mirror = mirror.value_or(0);
    mirrored_[block.mirror] = block.start;
  }
  return block.mirror + (address - block.start);
}

Address Allocations::host_view(Address address) const {
  const auto next = mirrored_.upper_bound(address);
  if (next == mirrored_.begin()) return address;
  const auto [mirror, start] = *std::prev(next);
  return address - mirror < blocks_.at(start).bytes ? start + (address - mirror) : address;
}

void Allocations::fill_mirrors() {
  for (const auto& [mirror, start] : mirrored_) {
    link_.fetch_into(blocks_.at(start).storage, start);
  }
  if (!mirrored_.empty()) link_.flush();
}

void Allocations::empty_mirrors(const std::vector<DevicePointer>& touched) {
  constexpr std::uint32_t kReadOnly = 8;
  for (const DevicePointer address : touched) {
    const auto found = mirrored_.find(address);
    if (found == mirrored_.end()) continue;
    const Block& block = blocks_.at(found->second);
    if ((block.flags & kReadOnly) == 0) link_.store_from(block.start, block.storage);
  }
}

Allocations::~Allocations() {
  try {
    for (const auto& [start, block] : blocks_) {
      if (block.mirror != 0) device_.release(block.mirror);
      if (block.is_mapped()) device_.release(start);
    }
  } catch (const Error&) {
    // A device that has failed touches nothing any more.
  }
}

}  // namespace workbook::runtime
