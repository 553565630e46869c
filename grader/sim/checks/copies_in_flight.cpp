#include "sim/checks/copies_in_flight.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "sim/checks/races.hpp"
#include "sim/memory/element.hpp"

namespace workbook::sim {

/// Whether a copy is over for a lane. Neighbouring cells mostly have the same answer.
class CopiesInFlight::Lookup {
 public:
  explicit Lookup(const Issuer& by) : by_(by) {}

  bool is_over(const Copy& copy, std::uint32_t lane) {
    if (copy.site == 0) return true;
    if (copy.mbarrier != mbarrier_ || copy.phase != phase_) {
      mbarrier_ = copy.mbarrier;
      phase_ = copy.phase;
      lanes_ = block_clocks(by_.block).lanes_after_phase(by_.first_thread / kWarpSize, mbarrier_,
                                                         phase_);
    }
    return has_lane(lanes_, lane);
  }

 private:
  const Issuer& by_;
  std::uint32_t mbarrier_ = 0, phase_ = 0;
  LaneMask lanes_ = 0;
};

CopiesInFlight::Copy* CopiesInFlight::copies_in(const Region& region) const {
  return region.annotations.get<std::vector<Copy>>((region.array.bytes >> cell_shift_) + 1).data();
}

void CopiesInFlight::mark(const Footprint& footprint, std::uint32_t bytes, Copy copy) const {
  Copy* const copies = copies_in(*footprint.region);
  const std::uint32_t first_thread = copy.thread;
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    copy.thread = first_thread + lane;
    std::fill_n(&copies[footprint.offsets[lane] >> cell_shift_], bytes >> cell_shift_, copy);
  }
}

void CopiesInFlight::on(const event::LaunchStarted& started) {
  has_copies_ = false;
  const Program& program = started.launch.program;
  // A chunk is a cell only if every array starts at one.
  const bool by_words =
      program.has_narrow_copies || std::ranges::any_of(program.shared, [](const SharedArray& one) {
        return one.array.address % event::kChunkBytes != 0 && one.array.bytes > event::kChunkBytes;
      });
  cell_shift_ = std::countr_zero(by_words ? sizeof(Word) : event::kChunkBytes);
}

void CopiesInFlight::on(const event::BlockStarted& started) const {
  if (!has_copies_) return;
  for (const Region& region : started.block.shared) {
    if (auto* copies = region.annotations.find<std::vector<Copy>>())
      std::ranges::fill(*copies, Copy{});
  }
}

void CopiesInFlight::on(const event::BlockEnded& ended) {
  for (const auto& [address, barrier] : ended.block.mbarriers) {
    const Mbarrier::Actor copier = barrier.present.last_bulk_copy;
    if (copier.site == 0) continue;
    findings_.add(
        {FindingKind::race, copier.site}, *ended.block.cluster.blocks[copier.rank], copier.thread,
        [](Finding& finding) {
          finding.message = "a block exits while a copy may still be writing its shared memory";
          finding.advice =
              "Some thread of the block must wait for every copy that is started, or the "
              "bytes land in the next block's memory. Does a loop load past its last tile?";
        });
  }
}

void CopiesInFlight::on(const event::CopyStarted& started) {
  has_copies_ = true;
  const Issuer& by = started.by;
  const Mbarrier* const barrier = started.barrier;
  mark(started.destination, started.bytes,
       {by.site(), static_cast<std::uint16_t>(by.first_thread),
        static_cast<std::uint8_t>(by.block.rank), by.instruction.memory()->mover == Mover::bulk,
        barrier != nullptr ? barrier->id : 0, barrier != nullptr ? barrier->phase : 0});
}

void CopiesInFlight::on(const event::CopyCompleted& completed) const {
  if (has_copies_) mark(completed.destination, completed.by.instruction.memory()->bytes(), {});
}

void CopiesInFlight::on(const event::AsyncReadStarted& started) {
  if (!has_copies_) return;
  const Copy* const copies = copies_in(started.region);
  Lookup lookup(started.by);
  for (const std::uint32_t chunk : started.chunks) {
    for (std::uint32_t at = chunk; at < chunk + event::kChunkBytes; at += 1U << cell_shift_) {
      const Copy& copy = copies[at >> cell_shift_];
      if (lookup.is_over(copy, started.lane)) continue;
      return report(started.by, started.lane, copy,
                    element_at(started.region.array, at, started.element_bytes),
                    started.by_warpgroup ? "wgmma reads" : "a bulk copy reads");
    }
  }
}

void CopiesInFlight::check(const Issuer& by, const MemoryForm& form, const Footprint& footprint) {
  const auto* copies = footprint.region->annotations.find<std::vector<Copy>>();
  if (copies == nullptr) return;
  Lookup lookup(by);
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    for (std::uint32_t part = 0; part < form.bytes(); part += 1U << cell_shift_) {
      const std::uint32_t offset = footprint.offsets[lane] + part;
      const Copy& copy = (*copies)[offset >> cell_shift_];
      if (lookup.is_over(copy, lane)) continue;
      // Reductions may overlap.
      if (form.type == AccessType::atomic && form.mover == Mover::bulk) return;
      report(by, lane, copy, element_at(footprint.region->array, offset, form.element_bytes),
             form.type == AccessType::load     ? "a thread reads"
             : form.mover >= Mover::async_copy ? "a second copy writes"
                                               : "a thread writes");
      break;
    }
  }
}

void CopiesInFlight::report(const Issuer& by, std::uint32_t lane, const Copy& copy,
                            const ArrayElement& element, const char* action) {
  findings_.add(
      {FindingKind::race, copy.site, by.site()}, by, lane_bit(lane), [&](Finding& finding) {
        finding.element = element;
        finding.other_thread = std::exchange(
            finding.thread, by.block.cluster.blocks[copy.rank]->position_of(copy.thread));
        finding.message =
            fmt::format("race on {}: {} it while an asynchronous copy may still be writing it",
                        format_element(element), action);
        finding.advice =
            copy.mbarrier == 0
                ? "The thread that starts a copy must wait for it, as with __pipeline_commit() and "
                  "then __pipeline_wait_prior(). Other threads need a barrier after that wait."
                : fmt::format(
                      "The copy is over only for a thread that has waited on its mbarrier for "
                      "phase {}, whose parity is {}, or is ordered after one that has.{}",
                      copy.phase, copy.phase % 2,
                      copy.is_bulk ? " __syncthreads() does not wait for it." : "");
      });
}

}  // namespace workbook::sim
