// How much of what a case printed its result keeps.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace workbook {

constexpr std::size_t kKeptLines = 1000, kMostKeptBytes = 1 << 20;

/// The first `kKeptLines`, or more if they are short, up to `kMostKeptBytes`; as valid UTF-8. Where
/// it cuts, a last line says so.
std::string kept_output(std::string_view printed);

/// Whether it is that last line.
bool is_cut_note(std::string_view line);

}  // namespace workbook
