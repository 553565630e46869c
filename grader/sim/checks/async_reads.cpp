#include "sim/checks/async_reads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "sim/checks/races.hpp"
#include "sim/memory/element.hpp"

namespace workbook::sim {
namespace {

struct AsyncRead {
  Site site = 0;  ///< 0 is none.
  std::uint32_t group = 0;
  std::uint16_t thread = 0;
  bool by_warpgroup = false;
  std::uint32_t mbarrier = 0;  ///< Of a copy to another block. `group` is then the phase.
};

/// Of a shared array: by warpgroup and kind of reader, the last read of each chunk. It ends no
/// sooner than the earlier ones.
using LastAsyncReads = std::map<std::pair<std::uint32_t, bool>, std::vector<AsyncRead>>;

/// Of a block: by group, the epoch in which each warp, or each thread, waited for it.
struct AsyncWaits {
  PerWarp<std::vector<Epoch>> products;
  std::map<std::uint32_t, std::vector<Epoch>> copies;
  std::map<std::uint32_t, AsyncRead> last_copies;
  AsyncRead last_to_block;
  std::uint32_t cluster_phase = 0;  ///< When that one started.
};

AsyncWaits& waits_of(const BlockState& block) { return block.annotations.get<AsyncWaits>(); }

/// Whether `thread` of `writer` is ordered after a wait for `read`. Any warp's ends a wgmma.
bool follows_wait(const AsyncRead& read, const BlockState& owner, const BlockState& writer,
                  std::uint32_t thread) {
  if (read.mbarrier != 0) {
    return has_lane(
        block_clocks(writer).lanes_after_phase(thread / kWarpSize, read.mbarrier, read.group),
        thread % kWarpSize);
  }
  AsyncWaits& waits = waits_of(owner);
  const auto follows = [&](std::uint32_t waiter, const std::vector<Epoch>& epochs) {
    return read.group < epochs.size() &&
           block_clocks(writer).is_ordered(
               {block_clocks(owner).first() + waiter, 0, epochs[read.group]}, thread);
  };
  if (!read.by_warpgroup) return follows(read.thread, waits.copies[read.thread]);
  const std::uint32_t first = read.thread / kWarpSize & -kWarpsPerWarpgroup;
  for (std::uint32_t warp = first; warp < first + kWarpsPerWarpgroup; ++warp) {
    if (follows(warp * kWarpSize, waits.products[warp])) return true;
  }
  return false;
}

const char* advice_on_waiting(const AsyncRead& read) {
  if (read.by_warpgroup) {
    return "wgmma reads its operands until a wgmma.wait_group covers its group. Release the stage "
           "only after that wait, and refill it only once every warpgroup has. If both hold, see "
           "that each side waits with the right parity.";
  }
  if (read.mbarrier != 0) {
    return "The copy is over once the other block has waited on its mbarrier. Meet that block "
           "after its wait, as with cluster.sync().";
  }
  return "The thread that starts the copy must commit it and wait for it, with "
         "cp.async.bulk.commit_group and cp.async.bulk.wait_group.read. Other threads need a "
         "barrier after that wait.";
}

const char* reader_name(bool by_warpgroup) { return by_warpgroup ? "wgmma" : "a bulk copy"; }

}  // namespace

void AsyncReads::on(const event::LaunchStarted& started) {
  is_needed_ = started.launch.program.has_async_reads;
  if (is_needed_) copiers_.clear();
}

void AsyncReads::on(const event::BlockStarted& started) const {
  if (!is_needed_) return;
  waits_of(started.block) = {};
  for (const Region& region : started.block.shared) {
    if (auto* reads = region.annotations.find<LastAsyncReads>()) reads->clear();
  }
}

void AsyncReads::on(const event::BlockEnded& ended) {
  if (!is_needed_) return;
  AsyncWaits& waits = waits_of(ended.block);
  const auto report = [&](const AsyncRead& copy) {
    findings_.add({FindingKind::race, copy.site}, *ended.block.cluster.blocks[ended.block.rank],
                  copy.thread, [&](Finding& finding) {
                    finding.message =
                        "a block exits while a bulk copy may still be reading its shared memory";
                    finding.advice = advice_on_waiting(copy);
                  });
  };
  for (const auto& [thread, copy] : waits.last_copies) {
    if (copy.group >= waits.copies[thread].size()) report(copy);
  }
  // A barrier that was passed since may be a relaxed one, which leaves no trace in the clocks.
  if (waits.last_to_block.site == 0 || waits.cluster_phase < ended.block.cluster_phases) return;
  block_clocks(ended.block).block_barrier();
  if (!follows_wait(waits.last_to_block, ended.block, ended.block, 0)) report(waits.last_to_block);
}

void AsyncReads::on(const event::ProductsCompleted& completed) {
  const BlockState& block = completed.warp.block;
  waits_of(block).products[completed.warp.index].resize(completed.groups,
                                                        block_clocks(block).now());
}

void AsyncReads::on(const event::BulkCopiesCompleted& completed) {
  waits_of(completed.block)
      .copies[completed.thread]
      .resize(completed.groups, block_clocks(completed.block).now());
}

void AsyncReads::on(const event::AsyncReadStarted& started) {
  check_earlier_writes(started);
  const std::uint32_t thread = started.by.first_thread + started.lane;
  AsyncRead read{started.by.site(), started.group, static_cast<std::uint16_t>(thread),
                 started.by_warpgroup};
  AsyncWaits& waits = waits_of(started.by.block);
  if (started.barrier != nullptr) {
    read.mbarrier = started.barrier->id;
    read.group = started.barrier->phase;
    waits.last_to_block = read;
    waits.cluster_phase = started.by.block.cluster.phase;
  } else if (!read.by_warpgroup) {
    waits.last_copies[thread] = read;
  }
  std::vector<AsyncRead>& last =
      started.region.annotations
          .get<LastAsyncReads>()[{thread / kWarpSize / kWarpsPerWarpgroup, read.by_warpgroup}];
  last.resize(started.region.array.bytes / event::kChunkBytes + 1);
  for (const std::uint32_t chunk : started.chunks) {
    AsyncRead& known = last[chunk / event::kChunkBytes];
    // The warps of a warpgroup take turns, so a later one may bring an earlier group.
    if (!read.by_warpgroup || known.group <= read.group) known = read;
  }
}

void AsyncReads::check_earlier_writes(const event::AsyncReadStarted& read) {
  const Shadow* const shadow = read.region.annotations.find<Shadow>();
  if (shadow == nullptr) return;
  const std::uint32_t shift = shadow->cell_shift;
  const BlockClocks& clocks = block_clocks(read.by.block);
  for (const AccessKind kind :
       {AccessKind::write, AccessKind::volatile_write, AccessKind::atomic_write}) {
    const AccessorTable* const table = shadow->tables[static_cast<int>(kind)].get();
    if (table == nullptr) continue;
    Accessor last;
    ThreadId alike = 0;  // The bits in which a writer may differ from the last, and fare the same.
    for (const std::uint32_t chunk : read.chunks) {
      for (std::uint32_t at = chunk; at < chunk + event::kChunkBytes; at += 1U << shift) {
        const Accessor write = table->newest(at >> shift);
        if ((write.thread ^ last.thread) <= alike && write.epoch == last.epoch &&
            write.site == last.site)
          continue;
        last = write;
        const bool is_own = block_of(write.thread) == clocks.first();
        const bool is_warp_safe =
            is_own ? clocks.is_warp_proxy_fenced(write, read.by.first_thread + read.lane)
                   : shadow->phase || write.thread == 0;
        alike = is_warp_safe ? kWarpSize - 1 : 0;
        if (!is_warp_safe) check_earlier_write(read, write, at);
      }
    }
  }
}

void AsyncReads::check_earlier_write(const event::AsyncReadStarted& read, const Accessor& write,
                                     std::uint32_t offset) {
  const Issuer& by = read.by;
  const BlockClocks& clocks = block_clocks(by.block);
  const std::uint32_t thread = by.first_thread + read.lane;
  const bool is_ordered = clocks.is_ordered(write, thread);
  if (is_ordered &&
      (block_of(write.thread) != clocks.first() || clocks.is_proxy_fenced(write, thread))) {
    return;
  }
  const auto copier = copiers_.find(write.site);
  const Mover mover = copier != copiers_.end() ? copier->second : Mover::thread;
  if (mover == Mover::bulk) return;  // CopiesInFlight sees to it.
  // NVIDIA's own kernels have no fence between cp.async and wgmma.
  const bool is_usual = is_ordered && mover == Mover::async_copy;
  findings_.add(
      {FindingKind::race, write.site, by.site(), is_usual ? Severity::note : Severity::error}, by,
      lane_bit(read.lane), [&](Finding& finding) {
        finding.element = element_at(read.region.array, offset, read.element_bytes);
        finding.other_thread = finding.thread;
        for (const auto& block : by.block.cluster.blocks) {
          if (block_clocks(*block).first() == block_of(write.thread))
            finding.thread = block->position_of(write.thread % kMaxThreadsPerBlock);
        }
        finding.message = fmt::format(
            "{}{}: a thread writes it and {} reads it, with {}", is_usual ? "" : "race on ",
            format_element(*finding.element), reader_name(read.by_warpgroup),
            is_ordered ? "no proxy fence between them" : "nothing to order them");
        finding.advice =
            "TMA and wgmma reach shared memory by another path, the async proxy, which a barrier "
            "alone does not cover. Have each writer run fence.proxy.async after its stores, and "
            "then meet at a barrier.";
      });
}

void AsyncReads::check_write(const Issuer& by, const MemoryForm& form, const Footprint& footprint) {
  if (form.mover >= Mover::async_copy) copiers_.try_emplace(by.site(), form.mover);
  const Region& region = *footprint.region;
  const auto* const all = region.annotations.find<LastAsyncReads>();
  if (all == nullptr) return;
  const BlockState& owner = by.block.cluster.owner_of(region);
  const auto report = [&](const AsyncRead& read, std::uint32_t lane, std::uint32_t offset) {
    findings_.add(
        {FindingKind::race, read.site, by.site()}, by, lane_bit(lane), [&](Finding& finding) {
          finding.element = element_at(region.array, offset, form.element_bytes);
          finding.other_thread = std::exchange(finding.thread, owner.position_of(read.thread));
          finding.message =
              fmt::format("race on {}: {} may still be reading it when {} overwrites it",
                          format_element(*finding.element), reader_name(read.by_warpgroup),
                          form.mover >= Mover::async_copy ? "an asynchronous copy" : "a thread");
          finding.advice = advice_on_waiting(read);
        });
  };
  for (const auto& [reader, last] : *all) {
    for (const std::uint32_t lane : EachLane{footprint.lanes}) {
      AsyncRead cleared;
      for (std::uint32_t part = 0; part < form.bytes(); part += event::kChunkBytes) {
        const std::uint32_t offset = footprint.offsets[lane] + part;
        const AsyncRead& read = last[offset / event::kChunkBytes];
        if (read.site == 0 || (cleared.site != 0 && read.group == cleared.group &&
                               read.mbarrier == cleared.mbarrier &&
                               (read.by_warpgroup || read.thread == cleared.thread))) {
          continue;
        }
        cleared = read;
        if (!follows_wait(read, owner, by.block, by.first_thread + lane))
          report(read, lane, offset);
      }
    }
  }
}

}  // namespace workbook::sim
