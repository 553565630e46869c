// Where undefined values came from. A tag, in memory or in a register, names one of these, and says
// whether the value has only been copied since or has been computed with.
#pragma once

#include <cstdint>
#include <vector>

#include "device/probe.hpp"
#include "sim/memory/definedness.hpp"
#include "sim/program/sites.hpp"

namespace workbook::sim {

constexpr OriginTag as_computed(OriginTag tag) { return tag | 1; }
constexpr bool is_computed(OriginTag tag) { return tag % 2 == 1; }

struct Origin {
  enum class Kind : std::uint8_t { unknown, load, unset_register, absent_lane };

  Kind kind = Kind::unknown;
  Finding first;  ///< The line, thread and element of the first time; it has no words yet.
  MemorySpace space = MemorySpace::global;  ///< Of a load.
  std::uint32_t absent_lane = 0;            ///< The lane that a shuffle read.
  Site site = 0;
  Site stored_at = 0;  ///< The last instruction to copy it to global memory.
};

class Origins {
 public:
  /// Tags are few, so origins of one kind share one if they have the same line and `array`.
  /// `describe(Origin&)` fills in a new one.
  template <typename Describe>
  OriginTag tag_of(Origin::Kind kind, const Sites& sites, Site site, DevicePointer array,
                   const Describe& describe) {
    const Key key{kind, sites.line_id(site), array};
    for (std::size_t i = entries_.size() - 1; i > 0; --i) {
      if (entries_[i].key == key) return tag_at(i);
    }
    if (as_computed(tag_at(entries_.size())) == kDefined) return tag_at(0);
    entries_.push_back({key, {.kind = kind, .site = site}});
    describe(entries_.back().origin);
    return tag_at(entries_.size() - 1);
  }

  Origin& operator[](OriginTag tag) { return entries_[tag / 2 - 1].origin; }
  const Origin& operator[](OriginTag tag) const { return entries_[tag / 2 - 1].origin; }

 private:
  struct Key {
    Origin::Kind kind = Origin::Kind::unknown;
    LineId line = 0;
    DevicePointer array = 0;

    bool operator==(const Key&) const = default;
  };
  struct Entry {
    Key key;
    Origin origin;
  };

  static OriginTag tag_at(std::size_t index) { return 2 * (index + 1); }

  // The first stands for all that no tag is left for.
  std::vector<Entry> entries_{1};
};

}  // namespace workbook::sim
