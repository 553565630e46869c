#include "text/strings.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace workbook {
namespace {

constexpr std::string_view kWhiteSpace = " \t\n\r\v\f";

/// Swapping two neighbours counts as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kWhiteSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kWhiteSpace) + 1 - first);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  while (true) {
    const std::size_t end = text.find(separator);
    pieces.emplace_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines = split(text, '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.emplace_back(text.substr(0, text.find_first_of(kWhiteSpace)));
  }
  return words;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string joined;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) joined += separator;
    joined += piece;
  }
  return joined;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::string without_numbers(std::string_view text) {
  std::string outline;
  bool in_name = false, in_number = false;
  for (const unsigned char letter : text) {
    const bool digit = std::isdigit(letter) != 0 && !in_name;
    if (!digit || !in_number) outline += digit ? 'N' : static_cast<char>(letter);
    in_number = digit;
    in_name = !digit && std::isalnum(letter) != 0;
  }
  return outline;
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lowered;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

std::optional<std::string> nearest_name(std::string_view name,
                                        const std::vector<std::string>& candidates) {
  constexpr std::size_t kLongestName = 200, kShortestPart = 3;
  if (name.empty() || name.size() > kLongestName) return std::nullopt;
  const std::string typed = lower_case(name);
  std::optional<std::string> nearest;
  std::size_t least = std::string::npos;
  for (const std::string& candidate : candidates) {
    const std::string known = lower_case(candidate.substr(0, kLongestName));
    const std::size_t distance = edit_distance(typed, known);
    const std::size_t longer = std::max(typed.size(), known.size());
    const bool is_typo = distance < longer && distance <= (longer + 2) / 3;
    const bool is_part =
        std::min(typed.size(), known.size()) >= kShortestPart &&
        (known.find(typed) != std::string::npos || typed.find(known) != std::string::npos);
    if ((is_typo || is_part) && distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

}  // namespace workbook
