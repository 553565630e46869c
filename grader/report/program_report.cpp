#include "report/program_report.hpp"

#include <algorithm>
#include <vector>

#include "report/terminal/estimate_text.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/printer.hpp"
#include "report/terminal/profile.hpp"

namespace workbook::report {
namespace {

std::size_t errors_among(const std::vector<Finding>& findings) {
  return std::count_if(findings.begin(), findings.end(),
                       [](const Finding& finding) { return finding.severity == Severity::error; });
}

/// A few launches are shown one by one, since a kernel's costs may depend on its arguments.
std::vector<KernelTotals> kernels_to_profile(const ProgramResult& program) {
  constexpr std::size_t kFewLaunches = 20;
  if (program.run.launches.size() > kFewLaunches) return program.kernels;
  std::vector<KernelTotals> each;
  each.reserve(program.run.launches.size());
  for (const LaunchRecord& launch : program.run.launches) each.push_back({launch, 1});
  return each;
}

}  // namespace

std::string program_text(const ProgramResult& program, bool with_profile, const Style& style,
                         bool with_assembly) {
  const TerminalPrinter printer{style};
  std::vector<Finding> shown = program.run.findings;
  std::string text = displayable(program.diagnostics, printer.style);
  if (!text.empty()) {  // nvcc has said these in its own words.
    std::erase_if(shown, [&](const Finding& finding) {
      return finding.kind == FindingKind::compile &&
             program.diagnostics.find(finding.message) != std::string::npos;
    });
  }
  if (!shown.empty()) text += "\n" + printer.findings(shown);
  if (with_profile && program.compiled) {
    text += "\n" + profile_text(kernels_to_profile(program), program.sources, printer.style);
    text += estimates_text(program, with_assembly, printer.style);
  }
  for (const std::string& remark : program.run.remarks) {
    text += "\n" + paragraph(remark, printer.style, 0, Colour::faint);
  }
  if (const std::size_t errors = errors_among(program.run.findings); errors > 0) {
    text += "\n" + printer.style.paint(Colour::bad, counted(errors, "error")) + "\n";
  }
  return text;
}

}  // namespace workbook::report
