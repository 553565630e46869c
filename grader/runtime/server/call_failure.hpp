// How a runtime call fails.
#pragma once

#include <string>
#include <utility>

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
  int other_call = 0;  ///< An earlier call that is part of the mistake, if any.
};

/// For a legal call that the simulator cannot serve.
inline CallFailure not_supported(std::string message) {
  return {cudaErrorNotSupported, std::move(message), "", FindingKind::unsupported};
}

/// For one that passes a limit of the simulator's own.
inline CallFailure no_room(std::string message) {
  return {cudaErrorMemoryAllocation, std::move(message), "", FindingKind::unsupported};
}

/// For the use of a null pointer, once an allocation has run out of memory.
constexpr const char* kAdviceAfterFailedAllocation =
    "An allocation ran out of memory, and left its pointer null. Check what the allocation "
    "returns.";

/// Thrown when the run cannot go on. Its finding has been added.
struct RunEnded {};

}  // namespace workbook::runtime
