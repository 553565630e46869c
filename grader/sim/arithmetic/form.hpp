// The table of instructions: a row for each form, and a file of rows for each family.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/arithmetic/arithmetic.hpp"
#include "sim/arithmetic/mode.hpp"

namespace workbook::sim::arithmetic {

/// Gives the build of a handler that suits this processor.
using HandlerChoice = ArithmeticHandler (*)(FastPaths);

/// The first form that fits a spelling serves it, so a fast form stands before a general one.
struct Form {
  /// As in the PTX manual, with bars between alternatives: "add{.rn|rz}{.ftz}.f32". Capitals
  /// stand for the long lists of alternatives in form.cpp.
  std::string_view pattern;
  /// The operands' types, with a bar between two destinations: "pred|pred T T". T and U stand
  /// for the first and second type among the modifiers.
  std::string_view operands;
  HandlerChoice handler = nullptr;
  /// Puts the operands' selectors into the mode, or refuses them. Null where none is allowed.
  bool (*read_selectors)(std::span<const std::string> selectors, Mode& mode) = nullptr;
  bool is_newer = false;
};

/// A form that needs compute capability 8.0 or later.
constexpr Form newer(Form form) {
  form.is_newer = true;
  return form;
}

/// A place in a pattern, and the modifiers that may fill it.
struct Slot {
  std::vector<std::string_view> alternatives;
  bool optional = false;
};

std::string_view opcode_of(const Form& form);
std::vector<Slot> slots_of(const Form& form);
std::vector<std::string_view> operands_of(const Form& form);
u32 destinations_of(const Form& form);

std::span<const Form> approximate_forms();
std::span<const Form> bfloat_forms();
std::span<const Form> bit_field_forms();
std::span<const Form> carry_forms();
std::span<const Form> comparison_forms();
std::span<const Form> conversion_forms();
std::span<const Form> floating_forms();
std::span<const Form> half_forms();
std::span<const Form> integer_forms();
std::span<const Form> logic_forms();
std::span<const Form> min_max_forms();
std::span<const Form> narrow_conversion_forms();
std::span<const Form> scalar_video_forms();
std::span<const Form> simd_video_forms();

/// The rows of every family.
std::span<const Form> all_forms();

}  // namespace workbook::sim::arithmetic
