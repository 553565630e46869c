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

inline bool has_sandbox(const char* kind) {
  const ScopedVariable choice("WORKBOOK_SANDBOX", kind);
  return available_sandbox().kind != SandboxKind::none;
}

}  // namespace workbook::testing

#define TEST_IN_SANDBOX(kind, name, body)                                       \
  TEST_CASE(name " (sandbox: " kind ")" *                                       \
            doctest::skip(!::workbook::testing::has_sandbox(kind))) {           \
    const ::workbook::testing::ScopedVariable choice("WORKBOOK_SANDBOX", kind); \
    body();                                                                     \
  }

#define TEST_BODY_IN_EACH_SANDBOX(name, body) \
  static void body();                         \
  TEST_IN_SANDBOX("landlock", name, body)     \
  TEST_IN_SANDBOX("user", name, body)         \
  static void body()

/// Like TEST_CASE, but makes a case for each kind of sandbox. One that this machine does not offer
/// counts as skipped.
#define TEST_IN_EACH_SANDBOX(name) TEST_BODY_IN_EACH_SANDBOX(name, DOCTEST_ANONYMOUS(sandbox_test_))
