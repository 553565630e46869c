// The JSON of a section's profile, which assets/profile.js draws.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "page/section.hpp"

namespace workbook::page {

/// A program's estimates and listings in the form of a cell's; nothing if it has neither.
std::optional<CellProfile> profile_of_run(const ProgramResult& program);

/// Null for a section without a profile. Listings are cut to a part of `room`.
nlohmann::ordered_json profile_data(const Section& section, std::size_t room);

}  // namespace workbook::page
