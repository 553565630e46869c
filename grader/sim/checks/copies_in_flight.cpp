#include "sim/checks/copies_in_flight.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "sim/memory/element.hpp"

namespace workbook::sim {
namespace {

struct CopyIssuer {
  Site site = 0;  ///< 0 when no copy is in flight.
  std::uint32_t thread = 0;
};

/// One for each word of a shared array: a copy moves whole words.
std::vector<CopyIssuer>& issuers_of(const Region& region) {
  return region.annotations.get<std::vector<CopyIssuer>>(region.array.bytes / sizeof(Word) + 1);
}

void mark_words(const Issuer& by, const Footprint& footprint, Site site) {
  std::vector<CopyIssuer>& issuers = issuers_of(*footprint.region);
  const std::uint32_t words = by.instruction.memory()->bytes() / sizeof(Word);
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    std::fill_n(&issuers[footprint.offsets[lane] / sizeof(Word)], words,
                CopyIssuer{site, by.first_thread + lane});
  }
}

}  // namespace

void CopiesInFlight::on(const event::BlockStarted& started) const {
  if (!has_copies_) return;
  for (const Region& region : started.block.shared) {
    std::ranges::fill(issuers_of(region), CopyIssuer{});
  }
}

void CopiesInFlight::on(const event::CopyStarted& started) {
  has_copies_ = true;
  mark_words(started.by, started.destination, started.by.site());
}

void CopiesInFlight::on(const event::CopyCompleted& completed) const {
  if (has_copies_) mark_words(completed.by, completed.destination, 0);
}

void CopiesInFlight::check(const Issuer& by, const MemoryForm& form, const Footprint& footprint) {
  const std::vector<CopyIssuer>& issuers = issuers_of(*footprint.region);
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    for (std::uint32_t part = 0; part < form.bytes(); part += sizeof(Word)) {
      const std::uint32_t offset = footprint.offsets[lane] + part;
      const CopyIssuer issuer = issuers[offset / sizeof(Word)];
      if (issuer.site == 0) continue;
      findings_.add(
          {FindingKind::race, issuer.site, by.site()}, by, lane_bit(lane), [&](Finding& finding) {
            finding.element = element_at(footprint.region->array, offset, form.element_bytes);
            finding.other_thread =
                std::exchange(finding.thread, by.block.position_of(issuer.thread));
            finding.message = fmt::format(
                "race on {}: a thread {} it while an asynchronous copy may still be writing it",
                format_element(*finding.element),
                form.type == AccessType::load ? "reads" : "writes");
            finding.advice =
                "The thread that starts a copy must wait for it, as with __pipeline_commit() and "
                "then __pipeline_wait_prior(). Other threads need a barrier after that wait.";
          });
    }
  }
}

}  // namespace workbook::sim
