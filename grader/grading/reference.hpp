// A cell's reference.cpp, compiled and loaded. docs/cell-spec.md gives its contract.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "grading/comparison.hpp"
#include "grading/workload.hpp"

namespace workbook {

/// It runs in the grader's own process, which never runs students' native code.
class Reference {
 public:
  /// Builds it, or takes it from the cache. Throws Error with the compiler's words.
  explicit Reference(const Cell& cell);

  /// Lets `prepare` change the inputs, then fills in what is expected. Safe on many threads.
  void complete(Workload& workload, Coverage coverage) const;

  /// What the cell's checker, if it has one, holds against the results: the outputs, or the files
  /// that a program wrote. Safe on many threads.
  std::optional<Finding> check(const Workload& workload,
                               const std::map<std::size_t, Comparison>& arrays,
                               const FileSet& files) const;

 private:
  using Function = void (*)(reference_abi::Call*);
  std::shared_ptr<void> library_;
  Function prepare_ = nullptr, compute_ = nullptr, check_ = nullptr;
};

}  // namespace workbook
