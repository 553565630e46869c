// Replaces each 32-bit word of a case's input arrays with a token, and turns tokens back.
//
// A token is a number that stands for one word of one input. It survives any copy, and arithmetic
// on it gives nonsense. So host code that is given tokens can move the inputs, but not use them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "grading/workload.hpp"

namespace workbook {

class InputTokens {
 public:
  /// Arrays with fields narrower than a word are left as they are, since a copy may split a word.
  explicit InputTokens(const Workload& workload);

  bool empty() const { return values_.empty(); }
  /// The workload's inputs, by parameter, with tokens in place of values.
  const std::vector<Bytes>& inputs() const { return inputs_; }

  /// Turns each token into its value. Returns whether there were any.
  bool reveal(std::span<std::byte> memory) const;
  /// After a launch, puts back the tokens of `before` wherever their values still stand. An input
  /// array that the launch has copied whole gets its tokens too.
  void conceal(std::span<std::byte> memory, std::span<const std::byte> before);
  /// Whether a kernel has produced a number that would be mistaken for a token.
  bool is_ambiguous() const { return ambiguous_; }

 private:
  bool is_token(std::uint32_t word) const;
  void conceal_copies(std::span<std::byte> memory) const;

  const Workload& workload_;
  std::vector<std::uint32_t> values_;  ///< By token.
  std::vector<Bytes> inputs_;
  std::vector<std::size_t> distinctive_;  ///< The inputs that no result would equal by chance.
  bool ambiguous_ = false;
};

}  // namespace workbook
