#include "sim/checks/unwritten.hpp"

#include <fmt/core.h>

#include "sim/checks/element.hpp"
#include "sim/execution/launch_run.hpp"

namespace workbook::sim {
namespace {

// Origins that are no array.
constexpr std::uint64_t kUnsetRegister = 0, kAbsentLane = 1;

const char* advice_on_unwritten(const Region& region) {
  switch (region.array.space) {
    case MemorySpace::shared:
      return "Shared memory starts with leftovers, not zeros. Write each element that is read, "
             "those past the edge of the data too.";
    case MemorySpace::local:
      return "A local variable starts with leftovers, not zeros. Give it a value first.";
    default:
      return "New device memory holds leftovers, not zeros. Write it, copy to it or cudaMemset it "
             "first; sizes are in bytes.";
  }
}

Mark mark_of_load(Warp& warp, const Instruction& instruction, Place place) {
  const Site site = warp.site_of(instruction);
  const Array& array = place.region.array;
  return warp.run.machine.origins.mark_of(site, array.address, [&] {
    Finding finding = FindingLog::outline({FindingKind::uninitialized, site}, warp, place.lane);
    // A local array has a copy for each lane.
    finding.element = element_at(array, place.offset % array.bytes,
                                 std::max<std::uint32_t>(instruction.memory.element_bytes, 1));
    finding.message =
        fmt::format("{} is read before anything has written it", format_element(*finding.element));
    finding.advice = advice_on_unwritten(place.region);
    return finding;
  });
}

}  // namespace

UnwrittenBits load_marks(Warp& warp, const Instruction& instruction, Place place,
                         std::uint32_t bytes) {
  UnwrittenBits value{0, kNeverWritten};
  for (std::uint32_t byte = 0; byte < bytes; ++byte) {
    const Mark mark = place.region.marks.at(place.offset + byte);
    if (mark == kWritten) continue;
    value.bits |= std::uint64_t{0xff} << 8 * byte;
    if (!is_computed(value.mark) && mark != kNeverWritten) value.mark = mark;
  }
  if (value && value.mark == kNeverWritten) value.mark = mark_of_load(warp, instruction, place);
  return value;
}

void store_marks(Warp& warp, const Instruction& instruction, Place place, std::uint32_t bytes,
                 UnwrittenBits value) {
  if (value && place.region.array.space == MemorySpace::global) {
    if (is_computed(value.mark)) {
      report_unwritten(warp, instruction, place.lane, value.mark,
                       "and a result computed from it goes to global memory");
      value = {};
    } else {
      warp.run.machine.origins[value.mark].stored_at = warp.site_of(instruction);
    }
  }
  if (place.region.shared_with_host) return;
  for (std::uint32_t byte = 0; byte < bytes; ++byte) {
    // A byte with some bits written holds a bit field, and counts as written.
    const bool unwritten = (value.bits >> 8 * byte & 0xff) == 0xff;
    place.region.marks.set(place.offset + byte, 1, unwritten ? value.mark : kWritten);
  }
}

Mark mark_of_unset_register(LaunchRun& run, std::uint32_t line) {
  const Site site = run.program.lines[line];
  return run.machine.origins.mark_of(site, kUnsetRegister, [&] {
    return Finding{.kind = FindingKind::uninitialized,
                   .where = run.line_of(site),
                   .message = "a variable is read before it has been given a value",
                   .advice =
                       "A variable starts with leftovers, not zero. Give it a value where it is "
                       "declared, as in `float sum = 0;`."};
  });
}

Mark mark_of_absent_lane(Warp& warp, Site site, std::uint32_t lane, std::uint32_t absent) {
  return warp.run.machine.origins.mark_of(site, kAbsentLane, [&] {
    Finding finding = FindingLog::outline({FindingKind::uninitialized, site}, warp, lane);
    finding.message = fmt::format("a shuffle reads lane {}, which takes no part in it", absent);
    finding.advice =
        "A lane that has ended, or is not in the mask, has no value to give. Keep every lane in "
        "the shuffle, and let the spare ones pass a harmless value.";
    return finding;
  });
}

void report_unwritten(Warp& warp, const Instruction& instruction, std::uint32_t lane, Mark mark,
                      std::string_view use, Severity severity) {
  const Origins::Origin& origin = warp.run.machine.origins[mark];
  // Without a line for the use, every use of one unwritten load is one finding.
  warp.run.findings.add({FindingKind::uninitialized, origin.site, 0, severity}, warp,
                        lane_bit(lane), [&](Finding& finding) {
                          const Finding& cause = origin.finding;
                          finding.other = warp.run.line_of(warp.site_of(instruction));
                          finding.where = cause.where.line != 0 ? cause.where : finding.other;
                          finding.message = fmt::format("{}, {}", cause.message, use);
                          finding.advice = cause.advice;
                          finding.element = cause.element;
                          if (cause.thread) {
                            finding.thread = cause.thread;
                            finding.grid = cause.grid;
                            finding.block = cause.block;
                          }
                        });
}

}  // namespace workbook::sim
