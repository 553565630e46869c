// A real GPU, as the timing model knows it. docs/cards.md says how each figure is measured.
#pragma once

#include <string>

#include "device/target.hpp"

namespace workbook {

/// Intervals and latencies are in cycles, and rates are a second's.
struct Card {
  std::string name;   ///< Such as "h100".
  std::string title;  ///< As its driver gives it.

#define WORKBOOK_CARD_FIGURE(key) double key = 0;
#include "device/card_figures.def"
#undef WORKBOOK_CARD_FIGURE

  /// What a program that runs on it is told. Limits on one block stay those of the simulator.
  Target target() const;
};

}  // namespace workbook
