#include "sim/arithmetic/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <string_view>

#include "sim/arithmetic/form.hpp"

namespace workbook::sim {
namespace arithmetic {
namespace {

/// A form with its pattern taken apart. Types keep their order; other modifiers need not.
struct Candidate {
  const Form* form = nullptr;
  std::vector<Slot> word_slots;
  std::vector<Slot> type_slots;
  std::vector<std::string_view> operands;
};

using CandidatesByOpcode = std::map<std::string_view, std::vector<Candidate>>;

CandidatesByOpcode index_forms() {
  CandidatesByOpcode index;
  for (const Form& form : all_forms()) {
    Candidate candidate{.form = &form, .operands = operands_of(form)};
    for (const Slot& slot : slots_of(form)) {
      const bool is_type = ptx::type_named(slot.alternatives.front()).has_value();
      (is_type ? candidate.type_slots : candidate.word_slots).push_back(slot);
    }
    index[opcode_of(form)].push_back(std::move(candidate));
  }
  return index;
}

struct SortedModifiers {
  std::vector<std::string_view> words;
  std::vector<std::string_view> type_names;
  std::vector<ptx::Type> types;
};

SortedModifiers sort_modifiers(const Spelling& spelling) {
  SortedModifiers sorted;
  for (const std::string& modifier : spelling.modifiers) {
    const auto type = ptx::type_named(modifier);
    (type ? sorted.type_names : sorted.words).emplace_back(modifier);
    if (type) sorted.types.push_back(*type);
  }
  return sorted;
}

bool fills(std::string_view modifier, const Slot& slot) {
  return std::count(slot.alternatives.begin(), slot.alternatives.end(), modifier) > 0;
}

bool words_fit(std::span<const std::string_view> words, std::span<const Slot> slots) {
  std::size_t placed = 0;
  for (const Slot& slot : slots) {
    const auto count = std::count_if(words.begin(), words.end(),
                                     [&](std::string_view word) { return fills(word, slot); });
    if (count > 1 || (count == 0 && !slot.optional)) return false;
    placed += count;
  }
  return placed == words.size();
}

bool fits(const Candidate& candidate, const Spelling& spelling, const SortedModifiers& modifiers) {
  return candidate.operands.size() == spelling.selectors.size() &&
         destinations_of(*candidate.form) == spelling.destinations &&
         std::equal(modifiers.type_names.begin(), modifiers.type_names.end(),
                    candidate.type_slots.begin(), candidate.type_slots.end(), fills) &&
         words_fit(modifiers.words, candidate.word_slots);
}

bool take_selectors(const Form& form, std::span<const std::string> selectors, Mode& mode) {
  if (form.read_selectors != nullptr) return form.read_selectors(selectors, mode);
  return std::all_of(selectors.begin(), selectors.end(),
                     [](const std::string& selector) { return selector.empty(); });
}

ptx::Type operand_type(std::string_view name, std::span<const ptx::Type> types) {
  if (name == "T") return types[0];
  if (name == "U") return types[1];
  return ptx::type_named(name).value();
}

std::optional<Arithmetic> find_form(const Spelling& spelling, FastPaths fast_paths) {
  static const CandidatesByOpcode index = index_forms();
  const auto candidates = index.find(spelling.opcode);
  if (candidates == index.end()) return std::nullopt;

  const SortedModifiers modifiers = sort_modifiers(spelling);
  for (const Candidate& candidate : candidates->second) {
    if (!fits(candidate, spelling, modifiers)) continue;
    Mode mode = read_mode(modifiers.words, modifiers.types);
    if (!take_selectors(*candidate.form, spelling.selectors, mode)) continue;
    Arithmetic found{.run = candidate.form->handler(fast_paths), .mode = std::bit_cast<u64>(mode)};
    for (const std::string_view name : candidate.operands) {
      found.types.push_back(operand_type(name, modifiers.types));
    }
    return found;
  }
  return std::nullopt;
}

}  // namespace
}  // namespace arithmetic

std::optional<Arithmetic> find_arithmetic(const Spelling& spelling, FastPaths fast_paths) {
  return arithmetic::find_form(spelling, fast_paths);
}

}  // namespace workbook::sim
