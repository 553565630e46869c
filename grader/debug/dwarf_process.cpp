#include "debug/dwarf_process.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dwarf/debug_info_json.hpp"
#include "process/process.hpp"
#include "storage/error.hpp"
#include "storage/installation.hpp"
#include "text/strings.hpp"

namespace workbook::debug {
namespace {

bool has_sound_indices(const dwarf::DebugInfo& info) {
  const auto has_type = [&](const auto& owner) { return owner.type < info.types.size(); };
  for (const dwarf::Type& type : info.types) {
    if (type.target >= info.types.size() || !std::ranges::all_of(type.members, has_type))
      return false;
  }
  for (const dwarf::Function& function : info.functions) {
    for (std::size_t i = 0; i < function.scopes.size(); ++i) {
      if (function.scopes[i].parent >= std::max<std::size_t>(i, 1)) return false;
    }
    const auto is_sound = [&](const dwarf::Variable& variable) {
      return has_type(variable) && variable.scope < function.scopes.size();
    };
    if (function.scopes.empty() || !std::ranges::all_of(function.variables, is_sound)) return false;
  }
  return !info.types.empty() && std::ranges::all_of(info.globals, has_type);
}

}  // namespace

dwarf::DebugInfo read_dwarf(const std::string& ptx) {
  const ProcessResult result = run_process({.arguments = {library_dir() / "dwarf-reader"},
                                            .input = ptx,
                                            .time_limit = std::chrono::seconds(20),
                                            .memory_limit = std::uint64_t{2} << 30,
                                            .output_limit = 64 << 20});
  std::string problem(trim(result.errors));
  try {
    if (result.exit_status == 0) {
      auto info = nlohmann::json::parse(result.output).get<dwarf::DebugInfo>();
      if (has_sound_indices(info)) return info;
    }
  } catch (const nlohmann::json::exception&) {
    problem = "it is too large";
  }
  throw Error(fmt::format("the debug information of the -G build cannot be read: {}",
                          problem.empty() ? "it is damaged" : problem));
}

}  // namespace workbook::debug
