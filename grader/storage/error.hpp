// The error that stops a command with a message for the user, and the exit codes.
#pragma once

#include <stdexcept>
#include <string>

namespace workbook {

/// Wrong usage, a bad spec or a broken set-up. The message names the cause and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A fault in the instructor's own code. Trying again, or with another answer, would not help.
class CourseFault : public Error {
 public:
  explicit CourseFault(const std::string& what)
      : Error(what +
              "\nThis is a fault in the course, for the instructor to mend, and not in any "
              "student's answer."),
        cause_bytes_(what.size()) {}

  /// Without the words on whose fault it is.
  std::string cause() const { return {what(), cause_bytes_}; }

 private:
  std::size_t cause_bytes_;
};

constexpr int kExitPassed = 0;
constexpr int kExitFailed = 1;
constexpr int kExitError = 2;
constexpr int kExitUnsupported = 3;

}  // namespace workbook
