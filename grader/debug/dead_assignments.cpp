#include "debug/dead_assignments.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "debug/debug_module.hpp"
#include "ptx/register_use.hpp"

namespace workbook::debug {
namespace {

bool is_assigned_at(std::span<const CppToken> tokens, std::size_t at) {
  static const std::set<std::string_view> kAssigning = {
      "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"};
  const std::string_view before = tokens[at - 1].text, after = tokens[at + 1].text;
  if (before == "." || before == "->" || before == "*") return false;
  return kAssigning.contains(after) ||
         ((before == "++" || before == "--") && after != "[" && after != "." && after != "->");
}

/// The lines that one function covers, inlined or not.
struct LineSpan {
  std::string file;
  int first = INT_MAX, last = 0;
};

class DeadAssignmentFinder {
 public:
  DeadAssignmentFinder(const DebugModule& module, FunctionMap& map)
      : module_(module), map_(map), last_reads_(map.code->registers.size()) {
    for (std::uint32_t i = 0; i < map.instructions.size(); ++i) {
      const MappedInstruction& mapped = map.instructions[i];
      ptx::for_each_register_read(map.code->instructions[i],
                                  [&](std::uint32_t reg) { last_reads_[reg] = i; });
      for (const Assignment& assignment : mapped.assignments)
        described_.emplace(map.variables[assignment.variable].name, line_before(i));
      if (!mapped.is_of_line) continue;
      LineSpan& span = spans_[map.function_scope(mapped.scope)];
      span = {mapped.where.file, std::min(span.first, mapped.where.line),
              std::max(span.last, mapped.where.line)};
    }
  }

  void mark() {
    std::vector<std::set<int>> lost;
    for (MappedVariable& variable : map_.variables) {
      const std::set<int>& lines = lost.emplace_back(lost_lines(variable));
      if (!lines.empty() && variable.fixed && variable.fixed->kind == Home::Kind::constant)
        variable.last_line = std::min(variable.last_line, *lines.begin() - 1);
    }
    for (std::uint32_t i = 0; i < map_.instructions.size(); ++i) {
      for (Assignment& assignment : map_.instructions[i].assignments) {
        const auto next = lost[assignment.variable].upper_bound(line_before(i));
        if (next != lost[assignment.variable].end() && !is_read_after(assignment, i, *next))
          assignment.stale_from = *next;
      }
    }
  }

 private:
  int line_before(std::uint32_t instruction) const {
    return instruction == 0 ? 0 : map_.instructions[instruction - 1].where.line;
  }

  /// Those on which the source assigns to it, and the DWARF does not.
  std::set<int> lost_lines(const MappedVariable& variable) {
    std::set<int> lines;
    if (module_.type(variable.type).kind == dwarf::Type::Kind::reference) return lines;
    const LineSpan& span = spans_[map_.function_scope(variable.scope)];
    const std::span<const CppToken> tokens = module_.tokens_of(span.file);
    const int first = variable.first_line != 0 ? variable.first_line + 1 : span.first;
    std::size_t at = std::ranges::lower_bound(tokens, first, {}, &CppToken::line) - tokens.begin();
    for (at = std::max<std::size_t>(at, 1); at + 1 < tokens.size() && tokens[at].line <= span.last;
         ++at) {
      if (tokens[at].text == variable.name && is_assigned_at(tokens, at) &&
          !described_.contains({variable.name, tokens[at].line})) {
        lines.insert(tokens[at].line);
      }
    }
    return lines;
  }

  /// Then the value lives on, and the line was only left out, as by `if constexpr`.
  bool is_read_after(const Assignment& assignment, std::uint32_t from, int line) const {
    if (assignment.home.kind != Home::Kind::in_register) return false;
    for (std::uint32_t i = from; i <= last_reads_[assignment.home.index]; ++i) {
      const MappedInstruction& mapped = map_.instructions[i];
      if (mapped.where.line > line &&
          map_.function_scope(mapped.scope) ==
              map_.function_scope(map_.variables[assignment.variable].scope))
        return true;
    }
    return false;
  }

  const DebugModule& module_;
  FunctionMap& map_;
  std::vector<std::uint32_t> last_reads_;  // By register.
  std::set<std::pair<std::string, int>> described_;
  std::map<std::uint32_t, LineSpan> spans_;  // By the scope of a function.
};

}  // namespace

void mark_dead_assignments(const DebugModule& module, FunctionMap& map) {
  DeadAssignmentFinder(module, map).mark();
}

}  // namespace workbook::debug
