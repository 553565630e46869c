// Runs a test in each sandbox that this machine offers, and sets variables for a test's length.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <optional>
#include <string>

#include "process/sandbox.hpp"

namespace workbook::testing {

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    ::setenv(name, value.c_str(), 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { before_ ? ::setenv(name_, before_->c_str(), 1) : ::unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

template <class Test>
void in_each_sandbox(const Test& test) {
  for (const std::string name : {"landlock", "user"}) {
    const ScopedVariable choice("WORKBOOK_SANDBOX", name);
    INFO("sandbox: ", name);
    if (available_sandbox().kind == SandboxKind::none) {
      MESSAGE("skipped: this machine does not offer the sandbox");
    } else {
      test();
    }
  }
}

}  // namespace workbook::testing
