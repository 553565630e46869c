#include "sim/launch_memo.hpp"

#include <algorithm>
#include <bit>

#include "device/arguments.hpp"

namespace workbook::sim {
namespace {

constexpr std::size_t kMostEntries = 4096;
/// Hashing and copying so many bytes takes about as long as one warp instruction.
constexpr std::uint64_t kBytesPerInstruction = 256;

std::string identity_of(const Launch& launch) {
  std::string identity = launch.kernel + '\0';
  const auto add = [&](std::span<const std::byte> bytes) {
    identity.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  };
  const Dim3 cluster = launch.cluster.value_or(Dim3{});
  const std::uint64_t numbers[] = {launch.module,
                                   launch.grid.x,
                                   launch.grid.y,
                                   launch.grid.z,
                                   launch.block.x,
                                   launch.block.y,
                                   launch.block.z,
                                   launch.dynamic_shared_bytes,
                                   launch.shared_limit,
                                   launch.schedule.number,
                                   launch.schedule.seed,
                                   launch.cooperative,
                                   launch.block_budget,
                                   launch.only_blocks.size(),
                                   cluster.x,
                                   cluster.y,
                                   cluster.z};
  add(std::as_bytes(std::span(numbers)));
  add(std::as_bytes(std::span(launch.only_blocks)));
  for (const Bytes& argument : launch.arguments) add(argument);
  return identity;
}

/// A bad pointer may become good, and what is printed may be read from memory without a log.
bool can_be_given_again(const LaunchResult& result) {
  return result.status == LaunchStatus::completed && result.printed.empty() &&
         !has_error(result.findings, FindingKind::invalid_pointer);
}

bool has_line_of_host(const Finding& finding) {
  return finding.where.file == kHostCallFile || finding.other.file == kHostCallFile;
}

/// A profiler chooses its blocks when it has seen the first.
void run_followed_blocks(Launch launch, const LaunchMemo::Run& run) {
  launch.only_blocks = {0};
  run(launch);
  launch.only_blocks.clear();
  for (std::uint64_t block = 1; block < launch.grid.count(); ++block) {
    if (launch.profiler->would_follow(block)) launch.only_blocks.push_back(block);
  }
  if (!launch.only_blocks.empty()) run(launch);
}

}  // namespace

bool LaunchMemo::try_repeat(const Launch& launch, const Memo& memo, const Run& run) {
  if (memo.result.record.warp_instructions() > launch.instruction_budget ||
      (memo.call != launch.order.call &&
       std::ranges::any_of(memo.result.findings, has_line_of_host))) {
    return false;
  }
  std::vector<std::pair<const Image*, Region*>> restored;
  for (const Touched& array : memo.arrays) {
    Region* const found = device_.memory.find(array.address);
    if (found == nullptr || found->freed) return false;  // By device code.
    Region& region = *found;
    // What a launch only writes, it would write again.
    const bool is_read = memo.accesses->arrays.at(array.address)->is_read();
    const bool was_kept = array.before.version == array.after.version;
    if ((was_kept || !is_read) && array.after.is_in(region)) continue;
    if (!array.image || !array.before.is_in(region)) return false;
    restored.emplace_back(&*array.image, &region);
  }
  if (launch.profiler != nullptr) {
    // Blocks can be run again by themselves if all that they write is there already, and unread.
    const bool is_idempotent = std::ranges::none_of(memo.accesses->arrays, [](const auto& array) {
      return array.second->is_read() && array.second->is_written();
    });
    if (!memo.blocks_are_independent || !is_idempotent || !restored.empty()) return false;
  }
  races_.begin_task(launch);
  for (const auto& [address, accesses] : memo.accesses->arrays) {
    if (races_.may_race_with_earlier_work(*device_.memory.find(address), accesses->reach())) {
      return false;
    }
  }
  races_.adopt(device_.memory, *memo.accesses);
  if (launch.profiler != nullptr) run_followed_blocks(launch, run);
  for (const auto& [image, region] : restored) image->restore(*region);
  ++device_.launches;
  device_.clock += kCyclesPerInstruction * memo.result.record.warp_instructions();
  return true;
}

std::optional<LaunchResult> LaunchMemo::repeat(const Launch& launch, const Run& run) {
  present_ = nullptr;
  hashed_.clear();
  if (launch.observer != nullptr || launch.debugger != nullptr || launch.order.nested)
    return std::nullopt;
  if (entries_.size() == kMostEntries) {
    entries_.clear();
    held_bytes_ = 0;
  }
  Entry& entry = entries_[identity_of(launch)];
  if (entry.memo && try_repeat(launch, *entry.memo, run)) {
    entry.misses = 1;
    return entry.memo->result;
  }
  present_ = &entry;
  // A solver's launches never repeat, so they are tried ever more rarely.
  is_thorough_ = entry.misses != 0 && (entry.misses <= 4 || std::has_single_bit(entry.misses));
  take_hashes(launch);
  ++entry.misses;
  return std::nullopt;
}

/// Of the arrays that the launch is likely to touch, as far as that costs little beside it.
void LaunchMemo::take_hashes(const Launch& launch) {
  std::vector<DevicePointer> addresses = pointers_among(launch.arguments);
  // At first sight only small arrays are worth it, such as a total that is cleared each time.
  std::uint64_t allowance = present_->misses == 0 ? launch.grid.count() * launch.block.count() : 0;
  if (is_thorough_) allowance = kBytesPerInstruction * present_->instructions;
  if (const std::optional<Memo>& memo = present_->memo; memo && is_thorough_) {
    for (const Touched& array : memo->arrays) addresses.push_back(array.address);
  }
  for (const DevicePointer address : addresses) {
    const Region* region = device_.memory.find(address);
    if (region != nullptr && !region->freed && region->array.bytes <= allowance) {
      hashed_[region->array.address] = Content::of(*region, true);
    }
  }
}

void LaunchMemo::renew_written(const LaunchResult& result) {
  GlobalMemory& memory = device_.memory;
  for (const DevicePointer start : result.written_arrays) {
    for (Region* region = memory.find(start); region != nullptr;
         region = memory.next_part(*region)) {
      memory.renew(*region);
    }
  }
}

void LaunchMemo::remember(const Launch& launch, const LaunchResult& result,
                          const LaunchEffects& effects) {
  std::map<DevicePointer, std::uint64_t> versions_before;
  if (effects.accesses) {
    // A grid barrier's memory lasts for one launch.
    std::erase_if(effects.accesses->arrays, [&](const auto& array) {
      const Region* region = device_.memory.find(array.first);
      return region == nullptr || region->freed;
    });
    for (const auto& [address, accesses] : effects.accesses->arrays)
      versions_before[address] = device_.memory.find(address)->version;
  }
  if (effects.changed_memory) renew_written(result);
  if (present_ == nullptr) return;
  drop(*present_);
  present_->instructions = result.record.warp_instructions();
  if (!effects.accesses || !can_be_given_again(result)) return;
  Memo memo{result, launch.order.call, effects.blocks_are_independent, effects.accesses, {},
            0,      device_.launches};
  for (const auto& [address, accesses] : effects.accesses->arrays) {
    Region& region = *device_.memory.find(address);
    const auto hashed = hashed_.find(address);
    const bool is_written = effects.changed_memory && accesses->is_written();
    Touched& array = memo.arrays.emplace_back(Touched{address});
    memo.bytes += accesses->bytes();
    const bool is_hashed = hashed != hashed_.end();
    array.before = is_hashed ? hashed->second
                             : Content{is_written ? versions_before[address] : region.version};
    array.after = is_written ? Content::of(region, is_hashed) : array.before;
    // Without a hash, only what a fill has left can be known again. Nothing says yet that it will
    // be, so the copy must cost little beside the launch.
    const bool is_worth_image = is_hashed || (array.before.version >= Region::kFilledVersion &&
                                              region.array.bytes <= present_->instructions);
    if (!is_written || (is_hashed && array.after.hash == array.before.hash)) {
      region.version = array.after.version = array.before.version;
    } else if (is_worth_image && !region.shared_with_host &&
               memo.bytes + Image::bytes_for(region) <= room()) {
      // The host's threads could be writing what it shares, so that is never put back.
      memo.bytes += Image::bytes_for(region);
      make_room(memo.bytes);
      array.image.emplace(region);
    }
  }
  make_room(memo.bytes);
  held_bytes_ += memo.bytes;
  present_->memo = std::move(memo);
}

std::uint64_t LaunchMemo::room() const {
  constexpr std::uint64_t kRoomInAnyCase = 16 << 20;
  return kRoomInAnyCase + device_.memory.live_bytes();
}

void LaunchMemo::drop(Entry& entry) {
  if (entry.memo) held_bytes_ -= entry.memo->bytes;
  entry.memo.reset();
}

void LaunchMemo::make_room(std::uint64_t bytes) {
  while (held_bytes_ != 0 && held_bytes_ + bytes > room()) {
    drop(std::ranges::min_element(entries_, {}, [](const auto& entry) {
           return entry.second.memo ? entry.second.memo->made_at : UINT64_MAX;
         })->second);
  }
}

void LaunchMemo::forget(const Array& allocation) {
  const auto uses = [&](const Touched& array) {
    return array.address >= allocation.address &&
           array.address <= allocation.address + allocation.allocation_bytes();
  };
  std::erase_if(entries_, [&](auto& named) {
    const std::optional<Memo>& memo = named.second.memo;
    if (!memo || std::ranges::none_of(memo->arrays, uses)) return false;
    held_bytes_ -= memo->bytes;
    return true;
  });
}

}  // namespace workbook::sim
