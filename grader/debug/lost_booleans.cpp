#include "debug/lost_booleans.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "debug/debug_module.hpp"
#include "text/strings.hpp"

namespace workbook::debug {
namespace {

using Tokens = std::span<const CppToken>;

/// `selp.u16 r, 1, 0, p` turns a condition into a bool.
bool makes_boolean(const ptx::Instruction& instruction) {
  const auto& operands = instruction.operands;
  const auto is_integer = [](const ptx::Operand& operand, std::uint64_t value) {
    return operand.kind == ptx::Operand::Kind::integer && operand.value == value;
  };
  return instruction.opcode == "selp" && instruction.has("u16") && operands.size() == 4 &&
         operands[0].kind == ptx::Operand::Kind::reg && is_integer(operands[1], 1) &&
         is_integer(operands[2], 0);
}

/// Whether the name at `at` is declared there, with `bool` or `auto`, perhaps after a comma.
bool is_declared_at(Tokens tokens, std::size_t at) {
  if (tokens[at - 1].text == ",") {
    while (at > 0 && !is_one_of(tokens[at - 1].text, {";", "{", "}", "bool"})) --at;
    return at > 0 && tokens[at - 1].text == "bool";
  }
  return is_one_of(tokens[at - (at > 1 && tokens[at - 1].text == "const" ? 2 : 1)].text,
                   {"bool", "auto"});
}

int last_line_of_block(Tokens tokens, std::size_t at) {
  for (int depth = 0; at < tokens.size(); ++at) {
    depth += tokens[at].text == "{" ? 1 : tokens[at].text == "}" ? -1 : 0;
    if (depth < 0) return tokens[at].line;
  }
  return INT_MAX;
}

class BooleanFinder {
 public:
  BooleanFinder(const DebugModule& module, FunctionMap& map) : module_(module), map_(map) {}

  void find() {
    // The line of an inlined function is there once for each call.
    std::map<std::pair<std::uint32_t, SourceLine>, std::vector<std::uint32_t>> results;
    for (std::uint32_t i = 0; i + 1 < map_.instructions.size(); ++i) {
      const MappedInstruction& mapped = map_.instructions[i];
      if (mapped.where.line != 0 && makes_boolean(map_.code->instructions[i]))
        results[{map_.function_scope(mapped.scope), mapped.where}].push_back(i);
    }
    for (const auto& [line, instructions] : results) pair_up(line.second, instructions);
  }

 private:
  void pair_up(const SourceLine& where, const std::vector<std::uint32_t>& results) {
    const Tokens tokens = module_.tokens_of(where.file);
    const std::uint32_t scope = map_.instructions[results.front()].scope;
    std::vector<std::uint32_t> assigned;
    std::size_t at =
        std::ranges::lower_bound(tokens, where.line, {}, &CppToken::line) - tokens.begin();
    for (at = std::max<std::size_t>(at, 1); at + 1 < tokens.size(); ++at) {
      // The code of a statement has the line on which it starts.
      if (tokens[at].line > where.line && is_one_of(tokens[at - 1].text, {";", "{", "}", ")"}))
        break;
      if (tokens[at].kind != CppToken::Kind::identifier ||
          !is_one_of(tokens[at + 1].text, {"=", "|=", "&=", "^="}) ||
          is_one_of(tokens[at - 1].text, {".", "->", "*", "&"})) {
        continue;
      }
      if (const auto variable = variable_at(tokens, at, scope)) assigned.push_back(*variable);
    }
    if (assigned.size() != results.size()) {
      // `if (c) flag = true;` beside a comparison: DWARF has that one.
      std::erase_if(assigned, [&](std::uint32_t each) { return is_assigned_on(each, where); });
    }
    for (std::size_t i = 0; i < results.size(); ++i) {
      std::vector<Assignment>& after = map_.instructions[results[i] + 1].assignments;
      if (assigned.size() == results.size()) {
        const std::uint32_t reg = map_.code->instructions[results[i]].operands[0].index;
        after.push_back({assigned[i], {Home::Kind::in_register, reg}});
      } else {
        for (const std::uint32_t variable : assigned) after.push_back({variable, {}});
      }
    }
  }

  bool is_assigned_on(std::uint32_t variable, const SourceLine& where) const {
    for (std::size_t i = 1; i < map_.instructions.size(); ++i) {
      if (map_.instructions[i - 1].where == where &&
          std::ranges::count(map_.instructions[i].assignments, variable, &Assignment::variable) !=
              0)
        return true;
    }
    return false;
  }

  /// The bool that the name at `at` means, unless it lies in memory. One that is missing is added.
  std::optional<std::uint32_t> variable_at(Tokens tokens, std::size_t at, std::uint32_t scope) {
    const bool declared = is_declared_at(tokens, at);
    const int line = tokens[at].line;
    std::optional<std::uint32_t> nearest;
    for (std::uint32_t i = 0; i < map_.variables.size(); ++i) {
      const MappedVariable& variable = map_.variables[i];
      if (variable.name == tokens[at].text &&
          map_.function_scope(variable.scope) == map_.function_scope(scope) &&
          (declared ? variable.first_line == line : variable.first_line <= line) &&
          line <= variable.last_line &&
          (!nearest || variable.first_line > map_.variables[*nearest].first_line)) {
        nearest = i;
      }
    }
    if (!nearest && declared) {
      map_.variables.push_back({std::string(tokens[at].text), module_.boolean_type(), scope, line,
                                last_line_of_block(tokens, at)});
      return map_.variables.size() - 1;
    }
    if (!nearest) return std::nullopt;
    MappedVariable& variable = map_.variables[*nearest];
    if (module_.type(variable.type).bytes != 1) return std::nullopt;
    if (variable.fixed && variable.fixed->kind == Home::Kind::constant) release(*nearest);
    return variable.fixed ? std::nullopt : nearest;
  }

  /// With its other assignments lost, `bool done = false;` is described as a constant.
  void release(std::uint32_t index) {
    MappedVariable& variable = map_.variables[index];
    const auto first = std::ranges::find_if(map_.instructions, [&](const MappedInstruction& each) {
      return each.where.line >= variable.first_line &&
             map_.function_scope(each.scope) == map_.function_scope(variable.scope);
    });
    if (first != map_.instructions.end())
      first->assignments.push_back({index, variable.fixed.value_or(Home{})});
    variable.fixed.reset();
  }

  const DebugModule& module_;
  FunctionMap& map_;
};

}  // namespace

void add_lost_booleans(const DebugModule& module, FunctionMap& map) {
  BooleanFinder(module, map).find();
}

}  // namespace workbook::debug
