#include "grading/input_tokens.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace workbook {
namespace {

constexpr std::size_t kTokenBytes = sizeof(std::uint32_t);
/// Rare in real data, and the tokens of the largest case are all finite as floats.
constexpr std::uint32_t kFirstToken = 0x7a3c5e71;

std::uint32_t word_at(std::span<const std::byte> memory, std::size_t at) {
  std::uint32_t word = 0;
  std::memcpy(&word, &memory[at], kTokenBytes);
  return word;
}

void set_word_at(std::span<std::byte> memory, std::size_t at, std::uint32_t word) {
  std::memcpy(&memory[at], &word, kTokenBytes);
}

bool is_made_of_words(const Parameter& parameter) {
  return std::ranges::all_of(parameter.type.fields, [](const Field& field) {
    return size_of(field.scalar) >= kTokenBytes;
  });
}

}  // namespace

InputTokens::InputTokens(const Workload& workload) : workload_(workload), inputs_(workload.inputs) {
  constexpr std::size_t kDistinctiveValues = 16;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const Parameter& parameter = workload.cell->parameters[i];
    if (!parameter.is_input() || !is_made_of_words(parameter)) continue;
    std::set<std::uint32_t> seen;
    for (std::size_t at = 0; at < inputs_[i].size(); at += kTokenBytes) {
      const auto token = static_cast<std::uint32_t>(kFirstToken + values_.size());
      values_.push_back(word_at(inputs_[i], at));
      set_word_at(inputs_[i], at, token);
      if (seen.size() < kDistinctiveValues) seen.insert(values_.back());
    }
    if (seen.size() == kDistinctiveValues) distinctive_.push_back(i);
  }
}

bool InputTokens::is_token(std::uint32_t word) const { return word - kFirstToken < values_.size(); }

bool InputTokens::reveal(std::span<std::byte> memory) const {
  bool any = false;
  for (std::size_t at = 0; at + kTokenBytes <= memory.size(); at += kTokenBytes) {
    const std::uint32_t word = word_at(memory, at);
    if (!is_token(word)) continue;
    set_word_at(memory, at, values_[word - kFirstToken]);
    any = true;
  }
  return any;
}

void InputTokens::conceal(std::span<std::byte> memory, std::span<const std::byte> before) {
  for (std::size_t at = 0; at + kTokenBytes <= memory.size(); at += kTokenBytes) {
    const std::uint32_t was = word_at(before, at), now = word_at(memory, at);
    if (is_token(was) && now == values_[was - kFirstToken]) {
      set_word_at(memory, at, was);
    } else if (is_token(now)) {
      ambiguous_ = true;
    }
  }
  conceal_copies(memory);
}

void InputTokens::conceal_copies(std::span<std::byte> memory) const {
  for (const std::size_t i : distinctive_) {
    const Bytes& values = workload_.inputs[i];
    std::span<std::byte> rest = memory;
    while (auto* copy = static_cast<std::byte*>(
               memmem(rest.data(), rest.size(), values.data(), values.size()))) {
      if ((copy - memory.data()) % kTokenBytes == 0) std::ranges::copy(inputs_[i], copy);
      rest = rest.subspan(copy - rest.data() + 1);
    }
  }
}

}  // namespace workbook
