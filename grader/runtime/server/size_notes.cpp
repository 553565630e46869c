#include "runtime/server/size_notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "text/cpp_lexer.hpp"

namespace workbook::runtime {
namespace {

using ArgumentTokens = std::vector<std::string>;

bool has_token(const ArgumentTokens& tokens, std::string_view token) {
  return std::find(tokens.begin(), tokens.end(), token) != tokens.end();
}

}  // namespace

CallText::CallText(const std::string& statement, std::string_view name) {
  const std::vector<CppToken> tokens = code_tokens(statement);
  auto next =
      std::adjacent_find(tokens.begin(), tokens.end(), [&](const CppToken& a, const CppToken& b) {
        return a.text.starts_with(name) && b.text == "(";
      });
  if (next == tokens.end()) return;
  arguments.emplace_back();
  int depth = 0;
  for (next += 2; next != tokens.end(); ++next) {
    if (next->text == "(" || next->text == "[") ++depth;
    if ((next->text == ")" || next->text == "]") && --depth < 0) break;
    if (depth == 0 && next->text == ",") {
      arguments.emplace_back();
    } else {
      arguments.back().emplace_back(next->text);
    }
  }
}

std::optional<std::string> CallText::measured_pointer(std::size_t index) const {
  if (index >= arguments.size() || arguments[index].empty()) return std::nullopt;
  const std::string& name = arguments[index].front();
  const bool measured =
      std::any_of(arguments.begin(), arguments.end(), [&](const ArgumentTokens& size) {
        return size == ArgumentTokens{"sizeof", name} ||
               size == ArgumentTokens{"sizeof", "(", name, ")"};
      });
  return measured ? std::optional(name) : std::nullopt;
}

bool CallText::measures_wide_type() const {
  return std::any_of(arguments.begin(), arguments.end(), [](const ArgumentTokens& size) {
    const auto names = [&](std::string_view type) { return has_token(size, type); };
    constexpr std::string_view kWide[] = {"short",  "int",     "long",     "float",   "double",
                                          "size_t", "int32_t", "uint32_t", "int64_t", "uint64_t"};
    return names("sizeof") && std::any_of(std::begin(kWide), std::end(kWide), names);
  });
}

bool CallText::has_sizeof() const {
  return std::any_of(arguments.begin(), arguments.end(),
                     [](const ArgumentTokens& each) { return has_token(each, "sizeof"); });
}

std::optional<std::string> doubtful_fill_value(int value, std::size_t argument, std::uint64_t bytes,
                                               const CallText& call) {
  const auto byte = static_cast<std::uint8_t>(value);
  const auto repeated = static_cast<int>(byte * 0x0101'0101U);
  if (bytes == 0 && value != 0) {
    return fmt::format("this fills 0 bytes with the value {}; the value comes before the size",
                       value);
  }
  if (value == repeated) return std::nullopt;
  const ArgumentTokens written =
      call.arguments.size() > argument ? call.arguments[argument] : ArgumentTokens{};
  const std::string literal = written.empty() ? "" : written.back();
  const bool is_byte = value >= INT8_MIN && value <= UINT8_MAX;
  const bool is_real = literal.size() > 1 && literal.find('.') != std::string::npos;
  // A byte in hexadecimal, or all ones, is meant as a pattern.
  const bool is_pattern = literal.starts_with("0x") || value == UINT8_MAX || value == INT8_MAX;
  if (is_byte && !is_real && (is_pattern || !call.measures_wide_type())) return std::nullopt;
  return fmt::format(
      "this sets every byte to {:#04x}, so an int there becomes {}, and no element becomes {}",
      byte, repeated, value);
}

bool SizeNotes::is_size_in_elements(const Array& array, DevicePointer from, std::uint64_t bytes) {
  constexpr std::uint64_t kLargestScalar = 8;
  return from == array.address && bytes > kLargestScalar &&
         (bytes * 4 == array.bytes || bytes * 8 == array.bytes);
}

void SizeNotes::downloaded(const Array& array, std::optional<Finding> note) {
  constexpr std::size_t kMostArrays = 1 << 12;
  if (downloads_.size() >= kMostArrays && !downloads_.contains(array.address)) return;
  const auto [entry, added] = downloads_.try_emplace(array.address, note);
  if (!added && !note) entry->second.reset();
}

std::vector<Finding> SizeNotes::take_short_downloads() {
  std::vector<Finding> notes;
  for (auto& [address, note] : std::exchange(downloads_, {})) {
    if (note) notes.push_back(std::move(*note));
  }
  return notes;
}

}  // namespace workbook::runtime
