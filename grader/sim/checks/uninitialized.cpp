#include "sim/checks/uninitialized.hpp"

#include <fmt/core.h>

#include "sim/memory/element.hpp"

namespace workbook::sim {
namespace {

using Use = event::UndefinedUsed::Use;

const char* advice_on_unwritten(MemorySpace space) {
  switch (space) {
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

const char* words_for(Use use) {
  switch (use) {
    case Use::branch:
      return "it decides a branch";
    case Use::address:
      return "it decides an address";
    case Use::stored_result:
      return "a result computed from it goes to global memory";
    default:
      return "it is printed";
  }
}

}  // namespace

Finding describe_origin(const Origin& origin) {
  Finding finding = origin.first;
  finding.kind = FindingKind::uninitialized;
  switch (origin.kind) {
    case Origin::Kind::unknown:
      finding.message = "a value is read that nothing has written";
      break;
    case Origin::Kind::load:
      finding.message =
          format_element(*finding.element) + " is read before anything has written it";
      finding.advice = advice_on_unwritten(origin.space);
      break;
    case Origin::Kind::unset_register:
      finding.message = "a variable is read before it has been given a value";
      finding.advice =
          "A variable starts with leftovers, not zero. Give it a value where it is declared, as in "
          "`float sum = 0;`.";
      break;
    case Origin::Kind::absent_lane:
      finding.message =
          fmt::format("a shuffle reads lane {}, which takes no part in it", origin.absent_lane);
      finding.advice =
          "A lane that has ended, or is not in the mask, has no value to give. Keep every lane in "
          "the shuffle, and let the spare ones pass a harmless value.";
      break;
  }
  return finding;
}

void Uninitialized::on(const event::UndefinedUsed& used) {
  const LaunchState& launch = used.by.block.launch;
  const Origin& origin = launch.origins[used.origin];
  // CUB leaves variables of its own unset on purpose, and a student cannot mend that.
  const Sites& sites = launch.device.sites;
  const bool within_library = launch.request.trusts_libraries &&
                              origin.kind == Origin::Kind::unset_register &&
                              sites[origin.site].in_library && sites[used.by.site()].in_library;
  if (within_library) return;
  const Severity severity = used.use == Use::printed ? Severity::note : Severity::error;
  // The use is no part of the subject, so that all uses of one load are one finding.
  findings_.add({FindingKind::uninitialized, origin.site, 0, severity}, used.by,
                lane_bit(used.lane), [&](Finding& finding) {
                  const Finding cause = describe_origin(origin);
                  finding.other = launch.line_of(used.by.site());
                  finding.where = cause.where.line != 0 ? cause.where : finding.other;
                  finding.message = fmt::format("{}, and {}", cause.message, words_for(used.use));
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
