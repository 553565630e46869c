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

bool is_repeat(const LaunchRecord& a, const LaunchRecord& b) {
  return a.kernel == b.kernel && a.grid == b.grid && a.block == b.block &&
         std::ranges::all_of(kCounterFields, [&](const CounterField& field) {
           return a.counters.value_or(Counters{}).*field.member ==
                  b.counters.value_or(Counters{}).*field.member;
         });
}

/// A few launches are shown one by one, since a kernel's costs may depend on its arguments. Those
/// that cost just the same, as in a timing loop, are added up.
std::vector<KernelTotals> kernels_to_profile(const ProgramResult& program) {
  constexpr std::size_t kFewLaunches = 20;
  if (program.run.launches.size() > kFewLaunches) return program.kernels;
  std::vector<KernelTotals> each;
  std::vector<const LaunchRecord*> firsts;
  for (const LaunchRecord& launch : program.run.launches) {
    const std::size_t place =
        std::ranges::find_if(firsts,
                             [&](const LaunchRecord* first) { return is_repeat(*first, launch); }) -
        firsts.begin();
    if (place == firsts.size()) {
      firsts.push_back(&launch);
      each.emplace_back();
    }
    add_to_totals(each[place], launch);
  }
  return each;
}

}  // namespace

std::string program_text(const ProgramResult& program, bool with_profile, const Style& style,
                         bool with_assembly) {
  const TerminalPrinter printer{.style = style, .sources = &program.sources};
  std::vector<Finding> shown = program.run.findings;
  std::string text = displayable(program.diagnostics, printer.style);
  if (!text.empty()) {  // nvcc has said these in its own words.
    std::erase_if(shown, [&](const Finding& finding) {
      return finding.kind == FindingKind::compile && finding.advice.empty() &&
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
