// Splitting, joining and trimming text, and suggesting a name for a misspelt one.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace workbook {

/// Without the ASCII white space at either end.
std::string_view trim(std::string_view text);

/// Keeps empty pieces: "a,,b" has three, and "" has one.
std::vector<std::string> split(std::string_view text, char separator);
/// Without their "\n". A final newline starts no further line.
std::vector<std::string> split_lines(std::string_view text);
/// The runs between white space.
std::vector<std::string> split_words(std::string_view text);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// With N for each whole number. Digits in a name, as in float4, stay.
std::string without_numbers(std::string_view text);
/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// The candidate that `name` is most likely a misspelling of; nothing if none is close.
std::optional<std::string> nearest_name(std::string_view name,
                                        const std::vector<std::string>& candidates);

}  // namespace workbook
