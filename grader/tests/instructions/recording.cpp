#include "recording.hpp"

#include <fmt/core.h>

#include "agreement.hpp"
#include "storage/error.hpp"
#include "storage/hash.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

constexpr std::string_view kFormat = "# Instruction answers, format 1";

/// Of an approximate form, one result in this many is kept. It shares no factor with the number
/// of edge values, so each of them is met.
constexpr std::size_t kKeptEvery = 13;

std::string digest_of(const Instruction& instruction, const Operands& operands, Results results) {
  for (std::size_t sample = 0; sample < kSamples; ++sample) {
    if (!is_compared(instruction, operands, sample)) results[sample] = 0;
  }
  const auto* bytes = reinterpret_cast<const char*>(results.data());
  return sha256({bytes, results.size() * sizeof results[0]}).substr(0, 8);
}

}  // namespace

std::string recording_header(std::string_view card) {
  return fmt::format("{}\n# Recorded on {}. See docs/instructions.md.\n", kFormat, card);
}

std::string recording_line(const Instruction& instruction, const Operands& operands,
                           const Results& results) {
  std::string line = instruction.name();
  if (!is_approximate(instruction)) {
    return line + " " + digest_of(instruction, operands, results) + "\n";
  }
  for (std::size_t sample = 0; sample < kSamples; sample += kKeptEvery) {
    line += fmt::format(" {:x}", results[sample]);
  }
  return line + "\n";
}

Recording::Recording(std::string_view text) {
  const std::vector<std::string> lines = split_lines(text);
  if (lines.empty() || trim(lines.front()) != kFormat) {
    throw Error(fmt::format("the recorded answers do not start with \"{}\"", kFormat));
  }
  for (const std::string& line : lines) {
    const std::vector<std::string> words = split_words(line);
    if (words.size() > 1 && words[0] != "#") answers_[words[0]] = {words.begin() + 1, words.end()};
  }
}

std::string Recording::describe_difference(const Instruction& instruction, const Operands& operands,
                                           const Results& results) const {
  const auto found = answers_.find(instruction.name());
  if (found == answers_.end()) return instruction.name() + " has no recorded answer: record again";
  const std::vector<std::string>& answers = found->second;
  if (!is_approximate(instruction)) {
    if (answers[0] == digest_of(instruction, operands, results)) return "";
    return instruction.name() + " differs from the recording; the test on a GPU shows where";
  }
  for (std::size_t sample = 0; sample < kSamples; sample += kKeptEvery) {
    const std::uint64_t recorded = std::stoull(answers.at(sample / kKeptEvery), nullptr, 16);
    std::string difference =
        testing::describe_difference(instruction, operands, sample, results[sample], recorded);
    if (!difference.empty()) return difference;
  }
  return "";
}

}  // namespace workbook::testing
