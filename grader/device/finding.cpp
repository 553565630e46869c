#include "device/finding.hpp"

#include <algorithm>
#include <array>

namespace workbook {
namespace {

constexpr std::array<std::string_view, 14> kKindNames = {
    "out-of-bounds", "invalid-pointer", "misaligned", "uninitialized", "race",
    "barrier",       "invalid-launch",  "api-misuse", "wrong-output",  "rule",
    "timeout",       "crash",           "compile",    "unsupported"};

bool same_bug(const Finding& a, const Finding& b) {
  if (a.kind != b.kind || a.severity != b.severity) return false;
  // Without a line, only the words tell two bugs apart.
  if (a.where.line == 0 && a.message != b.message) return false;
  return (a.where == b.where && a.other == b.other) || (a.where == b.other && a.other == b.where);
}

}  // namespace

std::string_view name_of(FindingKind kind) { return kKindNames.at(static_cast<int>(kind)); }

std::string_view name_of(Severity severity) {
  return severity == Severity::error ? "error" : "note";
}

std::optional<FindingKind> finding_kind_named(std::string_view name) {
  const auto* found = std::find(kKindNames.begin(), kKindNames.end(), name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<FindingKind>(found - kKindNames.begin());
}

std::vector<std::string> finding_kind_names() { return {kKindNames.begin(), kKindNames.end()}; }

void add_finding(std::vector<Finding>& findings, Finding finding) {
  for (Finding& known : findings) {
    if (same_bug(known, finding)) {
      known.count += finding.count;
      return;
    }
  }
  findings.push_back(std::move(finding));
}

bool has_error(const std::vector<Finding>& findings, FindingKind kind) {
  return std::any_of(findings.begin(), findings.end(), [&](const Finding& finding) {
    return finding.kind == kind && finding.severity == Severity::error;
  });
}

bool has_error(const std::vector<Finding>& findings) {
  return std::any_of(findings.begin(), findings.end(),
                     [](const Finding& finding) { return finding.severity == Severity::error; });
}

}  // namespace workbook
