// Cards' files: those that the grader carries, and an instructor's own.
#pragma once

#include <string>
#include <vector>

#include "device/card.hpp"
#include "toolchain/toolkit.hpp"

namespace workbook::estimate {

constexpr const char* kUsualCard = "h100";

std::vector<std::string> carried_cards();
/// `name` is a carried card's, or the path of a file. Throws Error.
Card load_card(const std::string& name);
/// Runs the microbenchmarks on the first GPU, and returns its card's file. Throws Error.
std::string measure_card(const Toolkit& toolkit);

}  // namespace workbook::estimate
