#include "sim/arithmetic/form.hpp"

#include <algorithm>
#include <utility>

namespace workbook::sim::arithmetic {
namespace {

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

constexpr std::pair<std::string_view, std::string_view> kAbbreviations[] = {
    {"CMP", "eq|ne|lt|le|gt|ge"},
    {"CMP_UNSIGNED", "eq|ne|lt|le|gt|ge|lo|ls|hi|hs"},
    {"CMP_FLOAT", "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan"},
    {"WORD", "u32|s32"},
    {"INTEGER", "u8|u16|u32|u64|s8|s16|s32|s64"},
    {"INTEGER_OR_BITS", "b16|b32|b64|u16|u32|u64|s16|s32|s64"},
};

std::string_view written_out(std::string_view slot) {
  for (const auto& [abbreviation, alternatives] : kAbbreviations) {
    if (slot == abbreviation) return alternatives;
  }
  return slot;
}

std::vector<Form> gather_forms() {
  std::vector<Form> forms;
  for (const auto family : {integer_forms(), logic_forms(), comparison_forms(), floating_forms(),
                            narrow_conversion_forms(), conversion_forms(), bit_field_forms(),
                            carry_forms(), approximate_forms(), half_forms(), scalar_video_forms(),
                            simd_video_forms(), bfloat_forms(), min_max_forms()}) {
    forms.insert(forms.end(), family.begin(), family.end());
  }
  return forms;
}

}  // namespace

std::string_view opcode_of(const Form& form) {
  return form.pattern.substr(0, form.pattern.find_first_of(".{"));
}

std::vector<Slot> slots_of(const Form& form) {
  std::vector<Slot> slots;
  for (const auto piece : split_at(form.pattern.substr(opcode_of(form).size()), ".{")) {
    slots.push_back(
        {.alternatives = split_at(written_out(piece), "|}"), .optional = piece.ends_with('}')});
  }
  return slots;
}

std::vector<std::string_view> operands_of(const Form& form) {
  return split_at(form.operands, " |");
}

u32 destinations_of(const Form& form) {
  return form.operands.find('|') == std::string_view::npos ? 1 : 2;
}

std::span<const Form> all_forms() {
  static const std::vector<Form> forms = gather_forms();
  return forms;
}

}  // namespace workbook::sim::arithmetic
