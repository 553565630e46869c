#include "sim/race/race_finding.hpp"

#include <fmt/core.h>

#include "sim/memory/element.hpp"

namespace workbook::sim {
namespace {

bool is_launch(const Task& work) { return work.block.count() != 0; }

std::optional<ThreadPosition> position_of(ThreadId thread, const Task& work) {
  if (!is_launch(work)) return std::nullopt;
  return ThreadPosition{work.grid.position((thread - work.first) / kMaxThreadsPerBlock),
                        work.block.position(thread % kMaxThreadsPerBlock)};
}

const char* verb_of(AccessClass type, Site site) {
  if (type == AccessClass::atomic_write && (site & kVolatileShared) == 0) {
    return "atomically updates";
  }
  return writes(type) ? "writes" : "reads";
}

std::string advice_within_launch(const Race& race, bool same_line) {
  const Site sites = race.earlier.site | race.later.site;
  const bool same_block = block_of(race.earlier.thread) == block_of(race.later.thread);
  const bool both_atomic = is_atomic(race.earlier_type) && is_atomic(race.later_type);
  if (race.same_value) return "This is harmless as long as every thread stores the same value.";
  if (both_atomic && (sites & kVolatileShared) != 0) {
    return "The lanes of a warp need not run in step, and volatile does not make them. Put "
           "__syncwarp() between the two accesses.";
  }
  if (both_atomic) return "A _block atomic is atomic only within its block. Use the plain one.";
  if (same_line && race.earlier_type == race.later_type) {
    return "Which write lands last is luck. Give each element one thread, or combine the values "
           "with an atomic such as atomicAdd.";
  }
  if (!same_block) {
    return "Blocks run in no promised order, and __syncthreads() does not reach across them. Use "
           "a second launch, a separate output array, or atomics for both accesses.";
  }
  if (same_line) {
    return "One thread reads what another is changing. Read into a variable, call "
           "__syncthreads(), and then write; or use an atomic, or a separate output array.";
  }
  return "Nothing makes one thread wait for the other. A __syncthreads() between the two accesses "
         "would; in a loop, that includes the way from one round to the next.";
}

std::string describe_accessor(const Race& race, const Task& earlier, const Task& later,
                              bool first) {
  const Task& work = first ? earlier : later;
  if (!is_launch(work)) return work.stream == 0 ? "the host" : "a copy or fill";
  if (&earlier != &later) return first || !is_launch(earlier) ? "a kernel" : "another launch";
  if (first) return "one thread";
  return block_of(race.earlier.thread) == block_of(race.later.thread) ? "another"
                                                                      : "one of another block";
}

/// For a copy or a toolkit's code, the line of the host's call.
SourceLine line_of_accessor(const Accessor& accessor, const Sites& sites,
                            const StreamHistory& history) {
  const SourceLine& line = sites.line_of(accessor.site & kSiteMask);
  const int call = line.line == 0 ? history.task_of(accessor.thread).call : 0;
  return call != 0 ? SourceLine{kHostCallFile, call} : line;
}

}  // namespace

Finding race_finding(const Race& race, const Array& array, std::uint32_t access_bytes,
                     const Sites& sites, const StreamHistory& history) {
  const Task& earlier = history.task_of(race.earlier.thread);
  const Task& later = history.present();
  Finding finding{.kind = FindingKind::race,
                  .severity = race.same_value ? Severity::note : Severity::error,
                  .where = line_of_accessor(race.earlier, sites, history),
                  .other = line_of_accessor(race.later, sites, history),
                  .grid = is_launch(earlier) ? earlier.grid : later.grid,
                  .block = is_launch(earlier) ? earlier.block : later.block,
                  .thread = position_of(race.earlier.thread, earlier),
                  .other_thread = position_of(race.later.thread, later),
                  .element = element_at(array, race.offset, access_bytes)};
  const std::string element = format_element(*finding.element);
  finding.message =
      race.same_value ? fmt::format("several threads store the same value in {}", element)
                      : fmt::format("race on {}: {} {} it and {} {} it, with nothing to order them",
                                    element, describe_accessor(race, earlier, later, true),
                                    verb_of(race.earlier_type, race.earlier.site),
                                    describe_accessor(race, earlier, later, false),
                                    verb_of(race.later_type, race.later.site));
  if (&earlier == &later) {
    finding.advice = advice_within_launch(race, finding.where == finding.other);
  } else if (later.stream == 0) {
    finding.advice =
        "A launch or an asynchronous copy returns before its work is done. Call "
        "cudaDeviceSynchronize() or cudaStreamSynchronize() before the host uses the memory.";
  } else {
    finding.advice =
        "Task in different streams may overlap. Put both in one stream, or order them with "
        "cudaEventRecord and cudaStreamWaitEvent.";
  }
  return finding;
}

}  // namespace workbook::sim
