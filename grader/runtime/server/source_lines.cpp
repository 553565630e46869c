#include "runtime/server/source_lines.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <set>
#include <utility>

#include "process/process.hpp"
#include "runtime/server/allocation_name.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"

namespace workbook::runtime {
namespace {

/// Innermost first, through inlined calls, and only those in the student's own files.
using OwnLines = std::vector<SourceLine>;

std::string run_addr2line(const Compiled& program, std::string addresses, bool sandboxed) {
  if (!find_program("addr2line")) return "";
  ProcessRequest request{.arguments = {"addr2line", "--addresses", "--inlines", "-e"},
                         .input = std::move(addresses),
                         .time_limit = std::chrono::seconds(60),
                         .output_limit = 32 << 20};
  std::optional<TemporaryFolder> scratch;
  std::filesystem::path executable = program.executable;
  if (sandboxed) {  // The student chose every byte of the file.
    executable = scratch.emplace().path() / "program";
    write_file(executable, read_file(program.executable));
    request.directory = scratch->path();
    request.memory_limit = std::uint64_t{1} << 30;
    request.confinement = Confinement{Confinement::Role::compiler, {}, scratch->path()};
  }
  request.arguments.push_back(executable);
  return run_process(request).output;
}

std::map<std::uint32_t, OwnLines> lines_by_address(const std::string& listing,
                                                   const Compiled& program) {
  std::map<std::uint32_t, OwnLines> lines;
  std::uint32_t address = 0;
  for (const std::string& row : split_lines(listing)) {
    const std::size_t colon = row.rfind(':');
    if (colon == std::string::npos) {
      address = std::strtoul(row.c_str(), nullptr, 16);
      continue;
    }
    const std::string path = row.substr(0, colon);
    auto own = program.files.find(path);
    if (own == program.files.end()) {
      own = program.files.find(std::filesystem::path(path).lexically_normal());
    }
    const auto line = static_cast<int>(std::strtol(row.c_str() + colon + 1, nullptr, 10));
    if (own != program.files.end() && line > 0) lines[address].push_back({own->second, line});
  }
  return lines;
}

std::map<int, OwnLines> lines_by_call(const std::set<int>& calls, const CallSites& sites,
                                      const Compiled& program, bool sandboxed) {
  std::set<std::uint32_t> addresses;
  for (const int call : calls)
    addresses.insert(sites.frames(call).begin(), sites.frames(call).end());
  std::string input;
  for (const std::uint32_t address : addresses) input += fmt::format("{:#x}\n", address);
  auto by_address =
      lines_by_address(input.empty() ? "" : run_addr2line(program, input, sandboxed), program);

  std::map<int, OwnLines> by_call;
  for (const int call : calls) {
    OwnLines& lines = by_call[call];
    for (const std::uint32_t frame : sites.frames(call)) {
      lines.insert(lines.end(), by_address[frame].begin(), by_address[frame].end());
    }
  }
  return by_call;
}

class SourceTexts {
 public:
  explicit SourceTexts(const Compiled& program) : program_(program) {}

  /// The line and the next, over which a call may run.
  std::string statement_at(const SourceLine& where) {
    const auto [file, added] = files_.try_emplace(where.file);
    if (added && program_.texts.contains(where.file)) {
      file->second = split_lines(program_.texts.at(where.file));
    }
    const std::vector<std::string>& lines = file->second;
    const auto line = static_cast<std::size_t>(where.line);
    if (line > lines.size()) return "";
    const std::string& text = lines[line - 1];
    return line == lines.size() || text.find(';') != std::string::npos ? text : text + lines[line];
  }

 private:
  const Compiled& program_;
  std::map<std::string, std::vector<std::string>> files_;
};

std::string name_allocated_at(const OwnLines& lines, SourceTexts& texts) {
  if (lines.empty()) return "buffer";
  std::vector<std::string> statements;
  for (const SourceLine& line : lines) statements.push_back(texts.statement_at(line));
  return allocation_name(statements).value_or(fmt::format("buffer_of_line_{}", lines[0].line));
}

std::vector<std::string*> texts_of(Finding& finding) {
  std::vector<std::string*> texts{&finding.message, &finding.advice};
  if (finding.element) texts.push_back(&finding.element->array);
  return texts;
}

}  // namespace

void resolve_call_sites(HostOutcome& outcome, const CallSites& sites, const Compiled& program,
                        const std::set<int>& observed, bool sandboxed) {
  std::set<int> allocating = observed, calls;
  for (Finding& finding : outcome.findings) {
    for (const SourceLine* line : {&finding.where, &finding.other}) {
      if (line->file == kHostCallFile) calls.insert(line->line);
    }
    for (const std::string* text : texts_of(finding)) allocating.merge(placeholders_in(*text));
  }
  calls.insert(allocating.begin(), allocating.end());
  if (calls.empty()) return;

  auto lines = lines_by_call(calls, sites, program, sandboxed);
  SourceTexts texts(program);
  for (const int call : allocating) {
    outcome.array_names[placeholder_name(call)] = name_allocated_at(lines[call], texts);
  }
  for (Finding& finding : std::exchange(outcome.findings, {})) {
    for (SourceLine* line : {&finding.where, &finding.other}) {
      if (line->file != kHostCallFile) continue;
      const OwnLines& own = lines[line->line];
      *line = own.empty() ? SourceLine{} : own.front();
    }
    for (std::string* text : texts_of(finding)) {
      for (const int call : placeholders_in(*text)) {
        const std::string placeholder = placeholder_name(call);
        *text = replace_all(*text, placeholder, outcome.array_names[placeholder]);
      }
    }
    if (finding.where.line == 0 && finding.other.line != 0) std::swap(finding.where, finding.other);
    if (finding.where.line == 0) finding.where = program.entry_line;
    add_finding(outcome.findings, std::move(finding));
  }
}

}  // namespace workbook::runtime
