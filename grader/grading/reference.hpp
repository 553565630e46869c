// A cell's reference.cpp, compiled and loaded. docs/cell-spec.md gives its contract.
#pragma once

#include <memory>
#include <string>

#include "grading/workload.hpp"

namespace workbook {

/// It runs in the grader's own process, which never runs students' native code.
class Reference {
 public:
  /// Builds it, or takes it from the cache. Throws Error with the compiler's words.
  explicit Reference(const Cell& cell);

  /// Lets `prepare` change the inputs, then fills in what is expected. Safe on many threads.
  void complete(Workload& workload, Coverage coverage) const;

 private:
  using Function = void (*)(reference_abi::Call*);
  std::shared_ptr<void> library_;
  Function prepare_ = nullptr, compute_ = nullptr;
};

/// As in "void reference(In<float> x, Out<float> y, int n)".
std::string reference_signature(const Cell& cell);

}  // namespace workbook
