// Which files a compile read, and which of them are the user's own.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/nvcc/object_record.hpp"
#include "toolchain/sources.hpp"
#include "toolchain/toolkit.hpp"

namespace workbook {

/// From the preprocessor's output, as it spells them.
std::set<std::string> included_files(std::string_view preprocessed);

/// Not the toolkit's, the system's or the grader's. `path` is absolute.
bool is_own_file(const Toolkit& toolkit, const std::filesystem::path& path);

/// Whether the preprocessor found the file through one of `folders`.
bool is_spelt_within(std::string_view spelling, const std::vector<std::string>& folders);

/// The user's own among `spellings`, each once.
std::vector<ObjectRecord::File> own_files(const Toolkit& toolkit, const Unit& unit,
                                          const std::set<std::string>& spellings);

/// Copies of a lenient unit's files, if nvcc could not take it as it is: for its encoding, its
/// `#line` directives, or a path that nvcc's shell would misread. Otherwise none.
SourceSet copies_if_needed(const Unit& unit);

}  // namespace workbook
