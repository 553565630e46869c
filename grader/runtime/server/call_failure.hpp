// How a runtime call fails.
#pragma once

#include <string>

#include "device/finding.hpp"
#include "runtime/protocol.hpp"

namespace workbook::runtime {

/// Thrown by a handler: the call returns `error`, and draws a finding at its line.
struct CallFailure {
  CudaError error = cudaErrorInvalidValue;
  std::string message;  ///< Follows "cudaMemcpy fails: ". When empty, there is no finding.
  std::string advice;
  FindingKind kind = FindingKind::api_misuse;
  Severity severity = Severity::error;
};

/// Thrown when the run cannot go on. Its finding has been added.
struct RunEnded {};

}  // namespace workbook::runtime
