#include "debug/dead_assignments.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "debug/debug_module.hpp"
#include "ptx/register_use.hpp"

namespace workbook::debug {
namespace {

bool is_assigned_at(std::span<const CppToken> tokens, std::size_t at) {
  static const std::set<std::string_view> kAssigning = {
      "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"};
  const std::string_view before = tokens[at - 1].text, after = tokens[at + 1].text;
  if (before == "." || before == "->") return false;
  if (before == "*") return after == "++" || after == "--";
  return kAssigning.contains(after) ||
         ((before == "++" || before == "--") && after != "[" && after != "." && after != "->");
}

bool is_constant(const MappedVariable& variable) {
  return variable.fixed && variable.fixed->kind == Home::Kind::constant;
}

/// The lines that one function covers, inlined or not.
struct LineSpan {
  std::string file;
  std::set<int> lines;  ///< That have code.
};

/// Each line on which the source assigns to a variable and the DWARF does not, with the line of the
/// last `if` or `switch` before that.
using LostLines = std::map<int, int>;

class DeadAssignmentFinder {
 public:
  DeadAssignmentFinder(const DebugModule& module, FunctionMap& map)
      : module_(module), map_(map), last_reads_(map.code->registers.size()) {
    for (std::uint32_t i = 0; i < map.instructions.size(); ++i) {
      const MappedInstruction& mapped = map.instructions[i];
      ptx::for_each_register_read(map.code->instructions[i],
                                  [&](std::uint32_t reg) { last_reads_[reg] = i; });
      for (const Assignment& assignment : mapped.assignments) {
        const MappedVariable& variable = map.variables[assignment.variable];
        described_[{map.function_scope(variable.scope), variable.name, line_before(i)}].insert(i);
      }
      if (!mapped.is_of_line) continue;
      LineSpan& span = spans_[map.function_scope(mapped.scope)];
      span.file = mapped.where.file;
      span.lines.insert(mapped.where.line);
    }
  }

  void mark() {
    for (MappedVariable& variable : map_.variables) {
      const LostLines& lost = lost_.emplace_back(lost_lines(variable));
      if (!lost.empty() && is_constant(variable))
        variable.last_line = std::min(variable.last_line, lost.begin()->first - 1);
    }
    for (std::uint32_t i = 0; i < map_.instructions.size(); ++i) {
      for (Assignment& assignment : map_.instructions[i].assignments) {
        const LostLines& lost = lost_[assignment.variable];
        const auto next = std::find_if(
            lost.lower_bound(line_before(i)), lost.end(),
            [&](const auto& each) { return !outlives(assignment, i, each.first, each.second); });
        if (next != lost.end()) assignment.stale_from = next->first;
      }
      for (const ptx::Operand& operand : map_.code->instructions[i].operands) {
        if (operand.kind == ptx::Operand::Kind::label && operand.index <= i)
          mark_loop(operand.index, i);
      }
    }
  }

 private:
  int line_before(std::uint32_t instruction) const {
    return instruction == 0 ? 0 : map_.instructions[instruction - 1].where.line;
  }

  LostLines lost_lines(const MappedVariable& variable) {
    LostLines lost;
    const std::uint32_t scope = map_.function_scope(variable.scope);
    const LineSpan& span = spans_[scope];
    if (module_.type(variable.type).kind == dwarf::Type::Kind::reference || span.lines.empty())
      return lost;
    const std::span<const CppToken> tokens = module_.tokens_of(span.file);
    const int first = variable.first_line != 0 ? variable.first_line : *span.lines.begin();
    std::map<int, std::size_t> counts;
    bool declared = variable.first_line == 0;
    int choice = 0;
    std::size_t at = std::ranges::lower_bound(tokens, first, {}, &CppToken::line) - tokens.begin();
    for (at = std::max<std::size_t>(at, 1);
         at + 1 < tokens.size() && tokens[at].line <= *span.lines.rbegin(); ++at) {
      const int line = tokens[at].line;
      if (tokens[at].text == "if" || tokens[at].text == "switch") choice = line;
      if (tokens[at].text != variable.name) continue;
      if (!std::exchange(declared, true) && line == first) {
        counts[line] += tokens[at + 1].text == "=" ? 1 : 0;
      } else if (is_assigned_at(tokens, at) &&
                 ++counts[line] > described_[{scope, variable.name, line}].size()) {
        lost.emplace(line, choice);
      }
    }
    return lost;
  }

  /// The register is read after `line`, which was then only left out, as by `if constexpr`. If the
  /// line `choice` does branch, the read proves nothing: it may be on the other path.
  bool outlives(const Assignment& assignment, std::uint32_t from, int line, int choice) const {
    if (assignment.home.kind != Home::Kind::in_register) return false;
    const std::uint32_t scope = map_.function_scope(map_.variables[assignment.variable].scope);
    for (std::uint32_t i = from; i <= last_reads_[assignment.home.index]; ++i) {
      const MappedInstruction& mapped = map_.instructions[i];
      if (map_.function_scope(mapped.scope) != scope) continue;
      if (mapped.where.line == choice && !map_.code->instructions[i].guard.empty()) return false;
      if (mapped.where.line > line) return true;
    }
    return false;
  }

  /// In the next round, the lines before a lost one come after it too.
  void mark_loop(std::uint32_t head, std::uint32_t jump) {
    const std::uint32_t scope = map_.function_scope(map_.instructions[jump].scope);
    int first = INT_MAX, last = 0;
    for (std::uint32_t i = head; i <= jump; ++i) {
      const MappedInstruction& mapped = map_.instructions[i];
      if (!mapped.is_of_line || map_.function_scope(mapped.scope) != scope) continue;
      first = std::min(first, mapped.where.line);
      last = std::max(last, mapped.where.line);
    }
    // The last lines of the body may have no code.
    const std::set<int>& lines = spans_[scope].lines;
    if (const auto after = lines.upper_bound(last); after != lines.end()) last = *after - 1;
    // The step of a `for` comes before the jump.
    std::uint32_t end = jump;
    while (first < last && end > head + 1 && line_before(end) == first) --end;
    for (std::uint32_t index = 0; index < map_.variables.size(); ++index) {
      MappedVariable& variable = map_.variables[index];
      const auto lost = lost_[index].lower_bound(first);
      if (map_.function_scope(variable.scope) != scope || lost == lost_[index].end() ||
          lost->first > last) {
        continue;
      }
      if (is_constant(variable) && variable.first_line <= first)
        variable.last_line = std::min(variable.last_line, first - 1);
      if (!is_carried_into(index, head)) map_.instructions[end].expired.push_back(index);
    }
  }

  /// Whether the value that it has before a loop is read in the loop or after it.
  bool is_carried_into(std::uint32_t variable, std::uint32_t head) const {
    for (std::uint32_t i = head + 1; i-- > 0;) {
      for (const Assignment& assignment : map_.instructions[i].assignments) {
        if (assignment.variable == variable) {
          return assignment.home.kind == Home::Kind::in_register &&
                 last_reads_[assignment.home.index] >= head;
        }
      }
    }
    return false;
  }

  const DebugModule& module_;
  FunctionMap& map_;
  std::vector<std::uint32_t> last_reads_;  // By register.
  std::vector<LostLines> lost_;            // By variable.
  /// The instructions that assign, by the scope of a function, a name and a line.
  std::map<std::tuple<std::uint32_t, std::string, int>, std::set<std::uint32_t>> described_;
  std::map<std::uint32_t, LineSpan> spans_;  // By the scope of a function.
};

}  // namespace

void mark_dead_assignments(const DebugModule& module, FunctionMap& map) {
  DeadAssignmentFinder(module, map).mark();
}

}  // namespace workbook::debug
