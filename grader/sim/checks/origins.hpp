// Where unwritten values came from. A mark, in memory or in a register, names one of these, and
// says whether the value has only been copied since or has been computed with.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "device/finding.hpp"
#include "sim/checks/accessor.hpp"
#include "sim/memory/marks.hpp"

namespace workbook::sim {

constexpr Mark as_computed(Mark mark) { return mark | 1; }
constexpr bool is_computed(Mark mark) { return mark % 2 == 1; }

class Origins {
 public:
  struct Origin {
    Site site = 0;
    std::uint64_t source = 0;  ///< Tells apart the arrays that one line reads.
    Finding finding;           ///< The first time that it happened.
    Site stored_at = 0;        ///< The last line to copy it to global memory.
  };

  /// `describe` gives the finding, if this origin is new.
  template <typename Describe>
  Mark mark_of(Site site, std::uint64_t source, const Describe& describe) {
    for (std::size_t i = origins_.size() - 1; i > 0; --i) {
      if (origins_[i].site == site && origins_[i].source == source) return mark_at(i);
    }
    if (as_computed(mark_at(origins_.size())) == kWritten) return mark_at(0);
    origins_.push_back({site, source, describe()});
    return mark_at(origins_.size() - 1);
  }

  Origin& operator[](Mark mark) { return origins_[mark / 2 - 1]; }

 private:
  static Mark mark_at(std::size_t index) { return 2 * (index + 1); }

  // The first stands for all that no mark is left for.
  std::vector<Origin> origins_{
      {.finding = {.kind = FindingKind::uninitialized,
                   .message = "a value is read that nothing has written"}}};
};

}  // namespace workbook::sim
