#include "grading/text_comparison.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

/// A number, a run of letters, or one other character.
struct TextItem {
  std::string_view text;
  std::optional<double> number;

  auto order() const { return std::pair(number, number ? std::string_view() : text); }
};

bool is_word_byte(char c) {
  return static_cast<unsigned char>(c) >= 0x80 || c == '_' ||
         std::isalnum(static_cast<unsigned char>(c)) != 0;
}

/// Removes it from `rest`. The text is empty at the line's end.
TextItem take_item(std::string_view& rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\f\v"), rest.size()));
  if (rest.empty()) return {};
  const std::size_t first_digit =
      std::min<std::size_t>(rest.find_first_not_of("+-."), rest.size() - 1);
  TextItem item;
  const char *end = rest.data() + rest.size(), *stop = rest.data();
  if (first_digit <= 2 && std::isdigit(static_cast<unsigned char>(rest[first_digit])) != 0) {
    double value = 0;
    const auto parsed = std::from_chars(stop + (rest[0] == '+' ? 1 : 0), end, value);
    if (parsed.ec == std::errc{}) {
      item.number = value;
      stop = parsed.ptr;
    }
  }
  if (!item.number)
    stop = is_word_byte(rest[0]) ? std::find_if_not(stop, end, is_word_byte) : stop + 1;
  item.text = rest.substr(0, stop - rest.data());
  rest.remove_prefix(item.text.size());
  return item;
}

struct TextLine {
  std::size_t number;
  std::string_view text;
};

/// Leaves out the items at the places in `skipped`.
bool line_precedes(TextLine a, TextLine b, const std::set<std::size_t>& skipped) {
  for (std::size_t place = 0;; ++place) {
    const TextItem x = take_item(a.text), y = take_item(b.text);
    if (x.text.empty() || y.text.empty()) return !y.text.empty();
    if (x.order() != y.order() && !skipped.contains(place)) return x.order() < y.order();
  }
}

/// What a * stands for must not decide the order.
void sort_alike(std::vector<TextLine>& expected, std::vector<TextLine>& got) {
  std::set<std::size_t> wild;
  for (TextLine line : expected) {
    for (std::size_t place = 0; !line.text.empty(); ++place) {
      if (take_item(line.text).text == "*") wild.insert(place);
    }
  }
  for (std::vector<TextLine>* lines : {&expected, &got}) {
    std::ranges::stable_sort(
        *lines, [](const TextLine& a, const TextLine& b) { return line_precedes(a, b, {}); });
    std::ranges::stable_sort(
        *lines, [&](const TextLine& a, const TextLine& b) { return line_precedes(a, b, wild); });
  }
}

std::vector<TextLine> lines_that_count(std::string_view text, const ProgramSpec& spec) {
  std::vector<TextLine> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    const std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    const bool ignored = std::ranges::any_of(spec.ignored_lines, [&](const std::string& pattern) {
      return ::fnmatch(pattern.c_str(), std::string(line).c_str(), 0) == 0;
    });
    if (!line.empty() && !ignored) lines.push_back({number, line});
  }
  return lines;
}

std::string excerpt_of(std::string_view text) {
  constexpr std::size_t kLongest = 100;
  return fmt::format("\"{}{}\"", utf8_prefix(text, kLongest), text.size() > kLongest ? "..." : "");
}

bool numbers_agree(const TextItem& expected, const TextItem& got, const Tolerance& tolerance) {
  const double want = expected.number.value_or(0), have = got.number.value_or(0);
  // A double cannot tell such whole numbers apart.
  const bool long_integer = std::abs(want) >= kLargestExact &&
                            expected.text.find_first_of(".eE") == std::string_view::npos;
  if (long_integer && tolerance.absolute == 0 && tolerance.relative == 0)
    return expected.text == got.text;
  return is_within(tolerance, want, have);
}

/// Wrong numbers are counted, since some may be allowed. Any other difference ends the comparison.
class LineComparison {
 public:
  explicit LineComparison(const ProgramSpec& spec) : spec_(spec) {}

  bool has_same_form(const TextLine& expected, const TextLine& got) {
    std::string_view wanted = expected.text, given = got.text;
    for (std::size_t place = 1;;) {
      const TextItem want = take_item(wanted), have = take_item(given);
      if (want.text.empty() || have.text.empty()) return want.text == have.text;
      if (want.text == "*") continue;
      if (!want.number || !have.number) {
        if (want.text != have.text) return false;
        continue;
      }
      ++numbers_;
      if (!numbers_agree(want, have, spec_.tolerance) && wrong_++ == 0) {
        const bool alone = have.text == got.text;
        first_ = fmt::format("{}line {} is {}, expected {}",
                             alone ? "" : fmt::format("number {} of ", place), got.number,
                             have.text, want.text);
      }
      ++place;
    }
  }

  std::string wrong_numbers() const {
    const std::size_t allowed = allowed_mismatches(spec_.mismatches, numbers_);
    return wrong_ <= allowed ? "" : first_ + mismatch_count_text(wrong_, numbers_, allowed);
  }

 private:
  const ProgramSpec& spec_;
  std::size_t numbers_ = 0, wrong_ = 0;
  std::string first_;
};

}  // namespace

std::string text_difference(const std::string& expected, const std::string& got,
                            const ProgramSpec& spec, bool any_order) {
  std::vector<TextLine> wanted = lines_that_count(expected, spec),
                        given = lines_that_count(got, spec);
  if (any_order) sort_alike(wanted, given);
  LineComparison comparison(spec);
  const auto [want, have] = std::ranges::mismatch(
      wanted, given,
      [&](const TextLine& a, const TextLine& b) { return comparison.has_same_form(a, b); });
  if (want == wanted.end() && have == given.end()) return comparison.wrong_numbers();
  if (have == given.end()) {
    return fmt::format("it {}, expected {}",
                       given.empty()
                           ? "is empty"
                           : fmt::format("ends after {} of {} lines", given.size(), wanted.size()),
                       excerpt_of(want->text));
  }
  return fmt::format("line {} is {}, expected {}", have->number, excerpt_of(have->text),
                     want == wanted.end() ? "no more" : excerpt_of(want->text));
}

bool is_within(const Tolerance& tolerance, double expected, double got) {
  // Decimals are rounded as they are read, which must not put 0.3 and 0.4 more than 0.1 apart.
  const double bound = (tolerance.absolute + tolerance.relative * std::abs(expected)) * (1 + 1e-9);
  return got == expected || (std::isfinite(expected) && std::abs(got - expected) <= bound);
}

std::size_t allowed_mismatches(double share, std::size_t values) {
  return static_cast<std::size_t>(share * static_cast<double>(values) + 1e-9);
}

std::string mismatch_count_text(std::size_t wrong, std::size_t values, std::size_t allowed) {
  if (wrong == 1) return "";
  return fmt::format("; {} of {} values differ{}", wrong, values,
                     allowed == 0 ? "" : fmt::format(", and {} may", allowed));
}

}  // namespace workbook
