// A case made ready to run: its inputs, and what the reference expects of its outputs.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "course/case_plan.hpp"
#include "device/launch.hpp"
#include "grading/assets/reference_abi.hpp"
#include "runtime/server/host_run.hpp"

namespace workbook {

/// One output, as the reference left it.
struct Expectation {
  std::vector<reference_abi::Slot> slots;  ///< By field.
  std::uint32_t model_bytes = 0;           ///< Of an element.
  /// Not a vector, which would touch the pages of elements that a sample leaves out.
  std::unique_ptr<std::byte[]> model;
  std::vector<reference_abi::Mark> marks;
  std::uint64_t checked = 0;  ///< Later elements may hold anything.

  /// A Bounded for a real field; else the integer itself.
  const std::byte* field(std::uint64_t index, const reference_abi::Slot& slot) const {
    return model.get() + index * model_bytes + slot.model_offset;
  }
};

class Reference;

struct Workload {
  const Cell* cell = nullptr;
  CasePlan plan;
  std::vector<Bytes> inputs;          ///< By parameter; empty where it starts unwritten.
  std::vector<Expectation> expected;  ///< By parameter; empty unless it is an output.
  std::string printed;
  FileSet given_files, expected_files;  ///< Of a program, with kStdin and kStdout.
  std::uint64_t work = 0;               ///< Array elements that the reference read or wrote.
  const Reference* reference = nullptr;
};

/// `sample` lets the reference skip all but some thousands of each output's elements.
enum class Coverage { all, sample };

/// It refers to its first three arguments. Throws Error for a fault of the spec or the reference.
Workload make_workload(const Cell& cell, const Reference& reference, const Case& source,
                       std::uint64_t seed, Coverage coverage = Coverage::all);

/// The same sizes, with random values drawn afresh.
Workload with_other_data(const Workload& workload);

}  // namespace workbook
