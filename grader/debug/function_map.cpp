#include "debug/function_map.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "debug/dead_assignments.hpp"
#include "debug/debug_module.hpp"
#include "debug/lost_booleans.hpp"
#include "device/module_info.hpp"
#include "ptx/register_use.hpp"

namespace workbook::debug {
namespace {

bool only_joins_paths(const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return opcode == "mov" || opcode == "bra" || opcode == "ret" ||
         (opcode == "st" && instruction.has("param"));
}

bool loads_constant(const ptx::Instruction& instruction) {
  using Kind = ptx::Operand::Kind;
  if (instruction.opcode != "mov" || instruction.operands.size() != 2) return false;
  const Kind kind = instruction.operands[1].kind;
  return kind == Kind::integer || kind == Kind::f32 || kind == Kind::f64;
}

/// The compiler has variables of its own, as for a range-based loop.
bool is_the_students(const dwarf::Variable& variable) {
  return !variable.name.empty() && !variable.name.starts_with("__");
}

class FunctionMapper {
 public:
  FunctionMapper(const DebugModule& module, const ptx::Function& code)
      : module_(module), code_(code), size_(code.instructions.size()) {
    map_.code = &code;
    map_.instructions.resize(size_);
    map_.scopes = {{0, source_name(code.symbol)}};
  }

  FunctionMap map() && {
    index_code();
    map_lines();
    const dwarf::Function* described = module_.description_of(code_.symbol);
    if (described == nullptr) return std::move(map_);
    map_scopes(*described);
    add_globals();
    for (const dwarf::Variable& variable : described->variables) add_variable(variable);
    add_lost_booleans(module_, map_);
    disown_shared_constants();
    mark_dead_assignments(module_, map_);
    mark_loop_heads();
    return std::move(map_);
  }

 private:
  struct Label {
    std::uint32_t at = 0;
    bool ends_block = false;  ///< It stands before the label of the next block.
  };

  void index_code() {
    writes_.resize(code_.registers.size());
    for (std::uint32_t reg = 0; reg < code_.registers.size(); ++reg)
      registers_.emplace(code_.registers[reg].name, reg);
    for (std::uint32_t i = 0; i < size_; ++i) {
      const ptx::Instruction& instruction = code_.instructions[i];
      ptx::for_each_register_written(instruction,
                                     [&](std::uint32_t reg) { writes_[reg].push_back(i); });
      for (const ptx::Operand& operand : instruction.operands) {
        ptx::for_each_part(operand, [&](const ptx::Operand& part) {
          if (part.kind == ptx::Operand::Kind::variable) uses_[part.index].push_back(i);
          if (part.kind != ptx::Operand::Kind::label || part.index >= size_) return;
          map_.instructions[part.index].is_jumped_to = true;
          if (part.index <= i) loop_ends_[part.index] = i;
        });
      }
    }
    std::uint32_t next_block = UINT32_MAX;
    for (auto label = code_.labels.rbegin(); label != code_.labels.rend(); ++label) {
      labels_[label->first] = {label->second, label->second == next_block};
      if (label->first.find("BB") != std::string::npos) next_block = label->second;
    }
  }

  void map_lines() {
    bool of_line = false;
    SourceLine where;
    for (std::uint32_t i = 0; i < size_; ++i) {
      const ptx::Instruction& instruction = code_.instructions[i];
      const bool has_own = i == 0 || instruction.location != code_.instructions[i - 1].location;
      if (has_own)
        where = student_line(module_.ptx(), module_.source().files, instruction.location);
      MappedInstruction& mapped = map_.instructions[i];
      of_line = has_own || !only_joins_paths(instruction) || (of_line && !mapped.is_jumped_to);
      mapped.where = where;
      mapped.is_of_line = of_line && where.line != 0 && !instruction.of_no_line;
    }
  }

  /// A constant that is loaded for one line may have the line of another that uses it too.
  void disown_shared_constants() {
    for (std::uint32_t next = size_; next-- > 1;) {
      MappedInstruction& mapped = map_.instructions[next - 1];
      const MappedInstruction& after = map_.instructions[next];
      if (loads_constant(code_.instructions[next - 1]) && after.assignments.empty() &&
          !after.is_jumped_to && after.where.line != 0 && mapped.where != after.where) {
        mapped.where = after.where;
        mapped.is_of_line = false;
      }
    }
  }

  std::pair<std::uint32_t, std::uint32_t> span_of(const dwarf::LabelRange& range) const {
    const auto begin = labels_.find(range.begin), end = labels_.find(range.end);
    if (begin == labels_.end() || end == labels_.end()) return {0, 0};
    return {begin->second.at, std::min(end->second.at, size_)};
  }

  // A parent comes before its children, so the innermost scope is the last to claim an instruction.
  void map_scopes(const dwarf::Function& described) {
    std::vector<bool> is_own{true};
    if (!described.scopes[0].function.empty())
      map_.scopes[0].function = described.scopes[0].function;
    for (std::uint32_t index = 1; index < described.scopes.size(); ++index) {
      const dwarf::Scope& scope = described.scopes[index];
      map_.scopes.push_back({scope.parent, scope.function});
      is_own.push_back(is_own[scope.parent]);
      for (const dwarf::LabelRange& range : scope.ranges) {
        const auto [begin, end] = span_of(range);
        if (!scope.function.empty() && begin < end)
          is_own.back() = map_.instructions[begin].where.line != 0;
        for (std::uint32_t i = begin; is_own.back() && i < end; ++i)
          map_.instructions[i].scope = index;
      }
    }
  }

  Home home_of(const dwarf::Location& location, dwarf::TypeId type) const {
    using From = dwarf::Location::Kind;
    if (location.kind == From::constant) return {Home::Kind::constant, 0, location.value};
    if (location.kind == From::at_symbol) return home_at_symbol(location);
    const auto reg = registers_.find(location.name);
    if (location.kind == From::nowhere || reg == registers_.end()) return {};
    if (location.kind == From::at_register)
      return {Home::Kind::at_register, reg->second, location.value};
    if (module_.type(type).bytes > std::max(1U, ptx::size_of(code_.registers[reg->second].type)))
      return {};
    return {Home::Kind::in_register, reg->second};
  }

  Home home_at_symbol(const dwarf::Location& location) const {
    if (location.name.starts_with("__local_depot")) return {Home::Kind::local, 0, location.value};
    for (std::uint32_t i = 0; code_.kernel && i < code_.parameter_count; ++i) {
      if (code_.variables[i].symbol == location.name)
        return {Home::Kind::argument, i, location.value};
    }
    const std::optional<std::uint32_t> variable = module_.variable_named(location.name);
    return variable ? Home{Home::Kind::module_variable, *variable, location.value} : Home{};
  }

  void add_variable(const dwarf::Variable& variable) {
    if (!is_the_students(variable)) return;
    const auto index = static_cast<std::uint32_t>(map_.variables.size());
    MappedVariable& mapped = map_.variables.emplace_back(MappedVariable{
        variable.name, variable.type, variable.scope, variable.parameter ? 0 : variable.line});
    for (const dwarf::Location& location : variable.locations) {
      const Home home = home_of(location, variable.type);
      const bool by_register =
          home.kind == Home::Kind::in_register || home.kind == Home::Kind::at_register;
      const bool everywhere = location.range.begin.empty();
      if (everywhere && !by_register) {
        mapped.fixed = home;
        continue;
      }
      const auto [begin, end] = everywhere ? std::pair(0U, size_) : span_of(location.range);
      if (!everywhere && starts_with_value(location.range, home, by_register))
        map_.instructions[begin].assignments.push_back({index, home});
      if (!by_register) continue;
      for (const std::uint32_t write : writes_[home.index]) {
        if (write + 1 > begin && write + 1 < end)
          map_.instructions[write + 1].assignments.push_back({index, home});
      }
    }
  }

  bool starts_with_value(const dwarf::LabelRange& range, Home home, bool by_register) const {
    const auto label = labels_.find(range.begin);
    if (label == labels_.end() || label->second.at >= size_ || label->second.ends_block)
      return false;
    // A parameter's range starts before its register is loaded.
    return !by_register ||
           (!writes_[home.index].empty() && writes_[home.index].front() < label->second.at);
  }

  /// For each function that names them, ahead of the variables that may hide them.
  void add_globals() {
    for (const dwarf::Variable& global : module_.info().globals) {
      if (global.locations.size() != 1 || !is_the_students(global)) continue;
      const Home home = home_of(global.locations[0], global.type);
      if (home.kind != Home::Kind::module_variable) continue;
      std::set<std::uint32_t> scopes;
      for (const std::uint32_t use : uses_[home.index])
        scopes.insert(map_.function_scope(map_.instructions[use].scope));
      for (const std::uint32_t scope : scopes)
        map_.variables.push_back({global.name, global.type, scope, 0, INT_MAX, home});
    }
  }

  void mark_loop_heads() {
    std::vector<std::uint32_t> first_assigned(map_.variables.size(), 0);
    for (std::uint32_t i = size_; i-- > 0;) {
      for (const Assignment& assignment : map_.instructions[i].assignments)
        first_assigned[assignment.variable] = i;
    }
    for (const auto& [head, end] : loop_ends_) {
      MappedInstruction& mapped = map_.instructions[head];
      for (std::uint32_t variable = 0; variable < first_assigned.size(); ++variable) {
        if (first_assigned[variable] > head && first_assigned[variable] <= end &&
            map_.variables[variable].first_line >= mapped.where.line) {
          mapped.expired.push_back(variable);
        }
      }
    }
  }

  const DebugModule& module_;
  const ptx::Function& code_;
  const std::uint32_t size_;
  FunctionMap map_;
  std::map<std::string, Label> labels_;
  std::map<std::string, std::uint32_t> registers_;
  std::vector<std::vector<std::uint32_t>> writes_;  // By register.
  std::map<std::uint32_t, std::uint32_t> loop_ends_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> uses_;  // By variable of the module.
};

}  // namespace

FunctionMap map_function(const DebugModule& module, std::uint32_t function) {
  return FunctionMapper(module, module.ptx().functions.at(function)).map();
}

}  // namespace workbook::debug
