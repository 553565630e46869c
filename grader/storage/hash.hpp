// Content hashes, for cache keys and for the record of what was graded.
#pragma once

#include <string>
#include <string_view>

namespace workbook {

/// In lower-case hexadecimal.
std::string sha256(std::string_view content);

/// A JSON object that has members, with a new first one: the hash of all that follows it.
std::string with_own_hash(std::string_view json);
/// Whether it starts with such a hash, and no longer matches it.
bool breaks_own_hash(std::string_view json);

}  // namespace workbook
