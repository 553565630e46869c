#include "toolchain/host_lines.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

#include "process/process.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

/// Without namespaces and template arguments.
std::string unqualified_name(const std::string& symbol) {
  std::string name = source_name(symbol);
  name.erase(std::min(name.size(), name.find('<')));
  return name.substr(name.rfind(':') + 1);
}

std::string disassemble(const Compiled& program, bool sandboxed) {
  ProcessRequest request{
      .arguments = {"objdump", "--disassemble", "--line-numbers", "--no-show-raw-insn"},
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

}  // namespace

std::vector<LineRange> host_definitions(const Compiled& program, const std::string& name,
                                        bool sandboxed) {
  // Between the instructions, objdump prints "SYMBOL():" and "PATH:LINE" wherever they change.
  const std::string listing = disassemble(program, sandboxed);
  constexpr std::string_view kAfterSymbol = "():";
  std::map<std::string, LineRange> by_symbol;
  std::string symbol;
  for (const std::string& row : split_lines(listing)) {
    if (row.ends_with(kAfterSymbol)) {
      symbol = row.substr(0, row.size() - kAfterSymbol.size());
      if (unqualified_name(symbol) != name) symbol.clear();
    }
    const std::size_t colon = row.rfind(':');
    if (symbol.empty() || colon == std::string::npos) continue;
    const std::string path = std::filesystem::path(row.substr(0, colon)).lexically_normal();
    const auto line = static_cast<int>(std::strtol(row.c_str() + colon + 1, nullptr, 10));
    if (!program.files.contains(path) || line <= 0) continue;
    LineRange& range = by_symbol.try_emplace(symbol, LineRange{path, line, line}).first->second;
    range.first = std::min(range.first, line);
    range.last = std::max(range.last, line);
  }
  std::vector<LineRange> ranges;
  ranges.reserve(by_symbol.size());
  for (auto& entry : by_symbol) ranges.push_back(std::move(entry.second));
  return ranges;
}

}  // namespace workbook
