#include "extension/build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "extension/link.hpp"
#include "process/parallel.hpp"
#include "storage/files.hpp"
#include "toolchain/build.hpp"
#include "toolchain/diagnostics.hpp"
#include "toolchain/nvcc/linked_program.hpp"

namespace workbook::extension {
namespace {

void add_report(Outcome& outcome, const ToolReport& report, const std::string& source) {
  for (Finding finding : report.findings) {
    if (finding.where.file.empty()) finding.where.file = source;
    outcome.findings.push_back(std::move(finding));
  }
  // What the tools say of something unsupported would read as the user's mistake.
  if (!report.failed || has_error(report.findings, FindingKind::compile))
    outcome.diagnostics += shown_diagnostics(report.output, {});
}

}  // namespace

Outcome build(const Toolkit& toolkit, const Request& request, const Announce& announce) {
  for (const std::string& source : request.sources) read_file(source);  // Which says what is wrong.
  std::vector<Object> objects(request.sources.size());
  // A CUDA source has two passes at once.
  const auto jobs = static_cast<unsigned>(
      std::clamp<std::uint64_t>(allowed_memory() / (2 * kExtensionPassBytes), 1, allowed_cores()));
  parallel_for(objects.size(), jobs, [&](std::size_t i) {
    objects[i] = object_of(toolkit, unit_of(request, request.sources[i]), announce);
    if (request.verbose)
      announce(fmt::format("{}: {}", request.sources[i], name_of(objects[i].way)));
  });

  Outcome outcome;
  std::vector<ObjectRecord> records;
  for (const Object& object : objects) {
    const ObjectRecord& record = records.emplace_back(object.record);
    add_report(outcome, object.report, request.sources[outcome.ways.size()]);
    outcome.ways.push_back(object.way);
    for (const ObjectRecord::File& file : record.files) outcome.texts[file.shown] = file.text;
  }
  if (has_error(outcome.findings)) {
    if (std::ranges::all_of(outcome.findings, [](auto& each) { return each.where.line == 0; }))
      require_working_toolkit(toolkit, {});
    return outcome;
  }
  const Compiled program = program_of(toolkit, records);
  outcome.remarks = program.remarks;
  add_report(outcome, {.findings = program.findings}, request.sources.front());
  if (program.ok()) add_report(outcome, link_library(objects, request), request.sources.front());
  return outcome;
}

}  // namespace workbook::extension
