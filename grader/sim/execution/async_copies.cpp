// A warp's asynchronous copies from global to shared memory. The bytes move at once, and the checks
// treat them as in flight until the wait.
#include <cstring>

#include "sim/execution/memory_access.hpp"
#include "sim/execution/undefined_flow.hpp"
#include "sim/execution/warp.hpp"

namespace workbook::sim {
namespace {

constexpr std::uint32_t kLongestCopy = 16;

/// One lane's bytes, on their way.
struct Staged {
  std::array<std::byte, kLongestCopy> bytes{};
  std::array<UndefinedBits, kLongestCopy> undefined{};
  bool any_undefined = false;
};

}  // namespace

void Warp::start_copy(const Instruction& instruction, LaneMask lanes) {
  const Issuer by = issuer(instruction);
  const auto& form = instruction.as<CopyForm>();
  const std::uint32_t bytes = form.destination.bytes();

  PerLane<Staged> staged;
  const auto fetch = [&](const MemoryForm& part, LaneMask fetching) {
    if (fetching == 0) return;
    const auto first = static_cast<std::uint32_t>(part.offset - form.source.offset);
    access_memory(
        checks_, by, part, addresses_of(state_, instruction.operand(1), part), fetching,
        [&](const Footprint& footprint) {
          Region& region = *footprint.region;
          for (const std::uint32_t lane : EachLane{footprint.lanes}) {
            const std::uint32_t offset = footprint.offsets[lane];
            std::memcpy(&staged[lane].bytes[first], region.data + offset, part.bytes());
            for (std::uint32_t i = 0; !region.defined.all_defined() && i < part.bytes(); ++i) {
              const UndefinedBits undefined = load_undefined(by, {region, offset + i, lane}, 1);
              staged[lane].undefined[first + i] = undefined;
              staged[lane].any_undefined |= static_cast<bool>(undefined);
            }
          }
          return LaneMask{0};
        });
  };
  const auto lanes_with = [&](std::uint32_t source_bytes) {
    LaneMask found = 0;
    for (const std::uint32_t lane : EachLane{lanes}) {
      if (read(instruction.operand(0), lane) >= source_bytes) found |= lane_bit(lane);
    }
    return found;
  };
  // What lies beyond a shorter source is not read, and becomes zeros.
  const LaneMask whole = lanes_with(bytes);
  fetch(form.source, whole);
  MemoryForm one_byte = form.source;
  one_byte.element_bytes = one_byte.elements = 1;
  for (std::uint32_t i = 1; whole != lanes && i < bytes; ++i, ++one_byte.offset) {
    fetch(one_byte, lanes_with(i) & ~whole);
  }

  ++state_.block.changes;
  std::vector<PendingCopy> started;
  access_memory(
      checks_, by, form.destination, addresses_of(state_, instruction.operand(2), form.destination),
      lanes, [&](const Footprint& footprint) {
        Region& region = *footprint.region;
        for (const std::uint32_t lane : EachLane{footprint.lanes}) {
          const std::uint32_t offset = footprint.offsets[lane];
          std::memcpy(region.data + offset, staged[lane].bytes.data(), bytes);
          region.defined.set(offset, bytes, kDefined);
          for (std::uint32_t i = 0; staged[lane].any_undefined && i < bytes; ++i) {
            store_undefined(checks_, by, {region, offset + i, lane}, 1, staged[lane].undefined[i]);
          }
        }
        started.push_back({footprint, state_.copy_groups, state_.running.frame, &instruction});
        started.back().destination.shape = nullptr;
        return LaneMask{0};
      });
  for (PendingCopy& copy : started) {
    checks_.announce(event::CopyStarted{by, copy.destination});
    state_.copies.push_back(std::move(copy));
  }
  // A loop that never waits must not fill the memory. Its oldest copies stay in flight for good.
  constexpr std::size_t kMostPendingCopies = 1024;
  if (state_.copies.size() >= 2 * kMostPendingCopies) {
    state_.copies.erase(state_.copies.begin(), state_.copies.begin() + kMostPendingCopies);
  }
}

void Warp::commit_copies(LaneMask lanes) {
  for (const std::uint32_t lane : EachLane{lanes}) ++state_.copy_groups[lane];
}

void Warp::wait_for_copies(LaneMask lanes, std::uint64_t newest_groups_left) {
  for (PendingCopy& copy : state_.copies) {
    Footprint done = copy.destination;
    done.lanes = 0;
    for (const std::uint32_t lane : EachLane{copy.destination.lanes & lanes}) {
      if (state_.copy_groups[lane] - copy.groups[lane] > newest_groups_left) {
        done.lanes |= lane_bit(lane);
      }
    }
    if (done.lanes == 0) continue;
    copy.destination.lanes &= ~done.lanes;
    done.contiguous &= done.lanes == kAllLanes;
    checks_.announce(event::CopyCompleted{
        {state_.block, state_.first_thread(), copy.frame.get(), *copy.instruction}, done});
  }
  std::erase_if(state_.copies, [](const PendingCopy& copy) { return copy.destination.lanes == 0; });
}

}  // namespace workbook::sim
