// An instructor's small course, with a hidden case, and a class to mark with it.
#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "storage/files.hpp"
#include "tests/support/run_grader.hpp"

namespace workbook::testing {

constexpr const char* kAdd = "a-clean-divide";
constexpr const char* kSaxpy = "b-ragged-tail";
/// The hidden case's name and its size, which no student may learn.
constexpr const char* kHiddenName = "xyzzy";
constexpr const char* kHiddenSize = "77847";
constexpr const char* kSecretSeed = "9081726354453627189";

/// An answer to kAdd that runs `body`, in which `i` is the thread's index.
std::string adding(const std::string& body = "c[i] = a[i] + b[i];");
std::string model_answer(const std::string& cell);
/// Passes every public case. In the hidden one it prints its size and writes past the end.
std::string fails_when_hidden();
/// Uses an instruction that the simulator does not have.
std::string unsupported_answer();

/// Assignment week-1 is kAdd for 20 points, and week-2 is kSaxpy for its own 10.
struct SmallClass {
  SmallClass();

  void hand_in(const std::string& student, const std::string& source,
               const std::string& cell = kAdd) const;
  /// In `root`, with the course.
  GraderRun command(std::vector<std::string> arguments) const;
  ProcessResult run(std::vector<std::string> arguments) const;
  /// Marks week-1 of `submissions` into `out`, and requires that to succeed.
  ProcessResult mark(const std::vector<std::string>& more = {},
                     const std::string& out = "marks") const;

  std::string text(const std::filesystem::path& file) const { return read_file(root / file); }
  nlohmann::json json(const std::filesystem::path& file) const;
  /// Every file under `folder`, by its path from there.
  std::map<std::string, std::string> files(const std::filesystem::path& folder) const;

  TemporaryFolder temporary;
  /// Its name has what a careless script would trip on.
  std::filesystem::path root = temporary.path() / "it's $my class";
  std::filesystem::path course = root / "course", submissions = root / "submissions";
};

}  // namespace workbook::testing
