// The error that stops a command with a message for the user, and the exit codes.
#pragma once

#include <stdexcept>

namespace workbook {

/// Wrong usage, a bad spec or a broken set-up. The message names the cause and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

constexpr int kExitPassed = 0;
constexpr int kExitFailed = 1;
constexpr int kExitError = 2;
constexpr int kExitUnsupported = 3;

}  // namespace workbook
