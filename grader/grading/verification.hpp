// The checks that prove a cell sound. Each returns what is wrong, or nothing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grading/grade.hpp"

namespace workbook {

struct VerifyOptions {
  std::vector<std::uint64_t> seeds = {1, 2, 3};
  GradeOptions grading;  ///< Its devices serve the right answers; all else runs on the simulator.
};

struct Flaw {
  std::filesystem::path file;
  std::string problem;
  std::optional<CellResult> result;  ///< That shows it.
  bool is_warning = false;           ///< The cell is sound all the same.
};

struct SoundnessCheck {
  enum class Subject { spec, stub, solution, variant, mistake, incentives };
  Subject subject;
  std::filesystem::path file;
};

/// The spec's check comes first. They may run in any order, on many threads.
std::vector<SoundnessCheck> soundness_checks(const Cell& cell);

/// Throws Error for a bad spec or reference, as grading does.
std::vector<Flaw> run_check(const Toolkit& toolkit, const Cell& cell, const SoundnessCheck& check,
                            const VerifyOptions& options);

}  // namespace workbook
