// A GPU's answers as text, a line for each instruction: its name, then a digest of its results,
// or for an approximate form some of the results themselves.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "instruction.hpp"
#include "kernel.hpp"
#include "operands.hpp"

namespace workbook::testing {

std::string recording_header(std::string_view card);
std::string recording_line(const Instruction& instruction, const Operands& operands,
                           const Results& results);

class Recording {
 public:
  /// Throws Error if the text is of another format.
  explicit Recording(std::string_view text);

  std::size_t size() const { return answers_.size(); }
  /// Empty if `results` agree with those recorded.
  std::string describe_difference(const Instruction& instruction, const Operands& operands,
                                  const Results& results) const;

 private:
  std::map<std::string, std::vector<std::string>> answers_;
};

}  // namespace workbook::testing
