// The one report model. Terminal, JSON, HTML and CI formats only print it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "device/launch.hpp"

namespace workbook {

enum class Verdict { pass, fail, not_started, compile_error, unsupported };
enum class DeviceKind { sim, gpu };

/// As in the JSON report.
std::string_view name_of(Verdict verdict);
std::string_view name_of(DeviceKind device);

enum class ElementState : std::uint8_t {
  right,
  wrong,
  never_written,
  written_twice,  ///< By more than one thread.
  padding,
  padding_changed,
};

/// What became of each element of one output, for pictures and diagnoses.
struct OutputMap {
  std::string name;
  Dim3 shape;  ///< x is the length of a row, padding included.
  std::vector<ElementState> states;
  std::vector<double> expected, got, before;  ///< `before` is empty unless it is also an input.
  std::vector<std::int64_t> writers;  ///< block * threads a block + thread, flat; -1 for none.

  struct Stray {
    std::int64_t index = 0, writer = 0;
  };
  std::vector<Stray> strays;  ///< Stores that fell outside the array; the first 65,536 at most.
};

struct CaseResult {
  std::string name;
  DeviceKind device = DeviceKind::sim;
  Verdict verdict = Verdict::pass;
  bool hidden = false;  ///< Students see only its verdict and its kinds of finding.
  double weight = 1;
  std::vector<std::pair<std::string, double>> variables;  ///< Such as n = 1000.
  std::vector<Finding> findings;
  std::vector<LaunchRecord> launches;
  std::string output;                    ///< What it printed, capped.
  std::vector<std::string> remarks;      ///< Figures that the spec shows, such as idle threads.
  std::vector<std::string> not_checked;  ///< What this device could not judge.
  std::vector<OutputMap> outputs;        ///< Of the reported case only.
  /// The student's names for their own allocations, by the name that an observer was given.
  std::map<std::string, std::string> array_names;
};

/// What it takes to repeat a result.
struct Provenance {
  std::string compiler_version, grader_version, source_hash, spec_hash;
};

struct CellResult {
  std::string id, title;
  std::string file;  ///< The graded source, as findings name it.
  Verdict verdict = Verdict::not_started;
  double points = 0, max_points = 0;
  std::vector<Finding> findings;  ///< Those that belong to no case.
  std::string diagnostics;        ///< nvcc's own words.
  std::vector<CaseResult> cases;
  /// The case to show: the smallest that failed, else the one asked for or the one with remarks.
  std::optional<std::size_t> reported_case;
  bool has_hidden_cases = false;  ///< Whether or not they were run.
  std::string notice;  ///< A sentence from marking: a missing file, an override, a mark to come.
  Provenance provenance;
};

struct Report {
  std::uint64_t seed = 1;
  std::vector<CellResult> cells;
  bool seed_is_secret = false;  ///< Then `seed` is 0, and printers show neither it nor a repeat.
};

int exit_code(const Report& report);

/// Leaves of each hidden case only what students may see: its verdict and its kinds of finding.
void conceal_hidden(CellResult& cell);
void conceal_hidden(Report& report);

}  // namespace workbook
