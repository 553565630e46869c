#include "ptx/body.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "ptx/declaration.hpp"
#include "ptx/literal.hpp"

namespace workbook::ptx {
namespace {

constexpr std::size_t kMaxBlockDepth = 64;
constexpr std::size_t kMaxInstructions = 1 << 20;
constexpr std::size_t kMaxBranchTargets = 1 << 20;
constexpr int kMaxOperandDepth = 3;
constexpr std::uint64_t kReservedSharedBytes = 288;

class BodyParser {
 public:
  BodyParser(Lexer& lexer, Module& module, const Names& globals, Function& function)
      : lexer_(lexer), module_(module), globals_(globals), function_(function) {}

  void parse() {
    for (std::uint32_t i = 0; i < function_.variables.size(); ++i) {
      scopes_.declare(function_.variables[i].symbol, {.kind = Kind::frame, .index = i});
    }
    if (lexer_.peek() != "{") lexer_.fail("expected `{`");
    do {
      parse_statement();
    } while (scopes_.depth() > 0);
    add_instruction({.opcode = "ret"});  // Running off the end returns.
    for (std::size_t i = 0; i < function_.instructions.size(); ++i) {
      for (Operand& operand : function_.instructions[i].operands) {
        resolve_labels(operand, instruction_scopes_[i]);
      }
    }
  }

 private:
  using Kind = Operand::Kind;
  using Position = std::array<std::uint64_t, 3>;  // File, line and column.

  void parse_statement() {
    if (lexer_.accept("{")) {
      if (scopes_.depth() >= kMaxBlockDepth) lexer_.fail("blocks are nested too deeply");
      scopes_.open();
    } else if (lexer_.accept("}")) {
      scopes_.close();
    } else if (lexer_.accept(".loc")) {
      parse_location();
    } else if (lexer_.accept(".reg")) {
      parse_registers();
    } else if (lexer_.accept(".pragma")) {
      if (lexer_.peek() == "\"nounroll\"") {
        function_.rolled_loops.push_back(function_.instructions.size());
      }
      lexer_.skip_past(";");
    } else if (lexer_.at_directive()) {
      parse_variable_statement();
    } else if (!lexer_.accept(";")) {
      parse_label_or_instruction();
    }
  }

  Position parse_position() {
    return {lexer_.take_integer(), lexer_.take_integer(), lexer_.take_integer()};
  }

  void parse_location() {
    const Position position = parse_position();
    Location location{static_cast<std::uint32_t>(position[0]),
                      static_cast<std::uint32_t>(position[1])};
    while (lexer_.accept(",")) {
      if (lexer_.accept("inlined_at")) {
        location.inlined_at = latest_at_[parse_position()];
      } else {
        lexer_.expect("function_name");
        lexer_.take();
        parse_offset(lexer_);
      }
    }
    of_no_line_ = location.line == 0;
    if (of_no_line_) return;  // Code of no one line stays with the line before it.
    location_ = latest_at_[position] = module_.locations.size();
    module_.locations.push_back(location);
    if (function_.location == 0) function_.location = location_;
  }

  void parse_registers() {
    const auto type = type_named(lexer_.peek().substr(lexer_.at_directive() ? 1 : 0));
    if (!type) lexer_.fail("registers of this type");
    lexer_.take();
    do {
      const std::string_view name = lexer_.take_name();
      std::optional<std::uint64_t> count;
      if (lexer_.accept("<")) {
        count = lexer_.take_integer();
        lexer_.expect(">");
      }
      scopes_.declare_registers(name, *type, count);
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  void parse_variable_statement() {
    Variable variable = parse_variable(lexer_);
    lexer_.expect(";");
    if (!variable.relocations.empty()) lexer_.fail("addresses in a function's initialiser");
    const bool in_frame = variable.space == Space::local || variable.space == Space::param;
    std::vector<Variable>& home = in_frame ? function_.variables : module_.variables;
    scopes_.declare(variable.symbol, {.kind = in_frame ? Kind::frame : Kind::variable,
                                      .index = static_cast<std::uint32_t>(home.size())});
    home.push_back(std::move(variable));
  }

  void parse_label(std::string_view name) {
    if (lexer_.accept(".branchtargets")) {
      scopes_.declare(name, parse_members(Kind::list, ";", 0));
    } else if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      lexer_.skip_past(";");
    } else {
      function_.labels.emplace_back(name, function_.instructions.size());
      scopes_.declare(name, {.kind = Kind::label,
                             .index = static_cast<std::uint32_t>(function_.instructions.size())});
    }
  }

  void parse_label_or_instruction() {
    Instruction instruction{.offset = static_cast<std::uint32_t>(lexer_.offset())};
    if (lexer_.accept("@")) instruction.guard.push_back(parse_operand(0));
    std::string_view word = lexer_.take_name();
    if (instruction.guard.empty() && lexer_.accept(":")) return parse_label(word);

    instruction.opcode = word.substr(0, word.find('.'));
    word.remove_prefix(instruction.opcode.size());
    while (!word.empty() || lexer_.at_directive()) {
      if (word.empty()) word = lexer_.take();
      instruction.modifiers.emplace_back(word.substr(1, word.find('.', 1) - 1));
      word.remove_prefix(instruction.modifiers.back().size() + 1);
    }
    in_call_ = instruction.opcode == "call";
    instruction.operands = parse_members(Kind::list, ";", 0).members;
    add_instruction(std::move(instruction));
  }

  void add_instruction(Instruction instruction) {
    if (function_.instructions.size() >= kMaxInstructions) lexer_.fail("the function is too long");
    instruction.location = location_;
    instruction.of_no_line = of_no_line_;
    function_.instructions.push_back(std::move(instruction));
    instruction_scopes_.push_back(scopes_.current());
  }

  Operand parse_members(Kind kind, std::string_view end, int depth) {
    Operand group{.kind = kind};
    if (lexer_.accept(end)) return group;
    do {
      Operand member = parse_operand(depth);
      if (lexer_.accept("|")) {
        member = {.kind = Kind::pair, .members = {std::move(member), parse_operand(depth)}};
      }
      group.members.push_back(std::move(member));
    } while (lexer_.accept(","));
    lexer_.expect(end);
    return group;
  }

  Operand parse_operand(int depth) {
    if (depth > kMaxOperandDepth) lexer_.fail("the operand is nested too deeply");
    if (lexer_.accept("{")) return parse_members(Kind::vector, "}", depth + 1);
    if (in_call_ && lexer_.accept("(")) return parse_members(Kind::list, ")", depth + 1);
    if (lexer_.accept("[")) {
      Operand address = parse_members(Kind::address, "]", depth + 1);
      if (address.members.empty()) lexer_.fail("an empty address");
      std::swap(address.value, address.members[0].value);
      return address;
    }
    Lexer ahead = lexer_;
    const bool negated = ahead.accept("!"), minus = !negated && ahead.accept("-");
    if (!ahead.at_name() || ahead.peek() == "WARP_SZ") return parse_constant(lexer_);
    lexer_ = ahead;
    Operand operand = look_up(lexer_.take());
    operand.negated = negated;
    if (minus) operand.name.insert(0, "-");
    operand.value = parse_offset(lexer_);
    return operand;
  }

  /// Labels may be declared later, so they stay names until the body has been read.
  Operand look_up(std::string_view word) {
    if (word == "_") return {.kind = Kind::sink};
    if (word == "%reserved_smem_offset_1") return reserved_shared();
    const std::string_view name = word.substr(0, word.find('.'));
    const Operand* known = scopes_.find(name, scopes_.current(), function_);
    if (const auto global = globals_.find(name); known == nullptr && global != globals_.end()) {
      known = &global->second;
    }
    if (known == nullptr || known->kind == Kind::label || known->kind == Kind::list) {
      return {.kind = Kind::special, .name = std::string(word)};
    }
    Operand operand = *known;
    if (name.size() < word.size()) operand.name = word.substr(name.size() + 1);
    return operand;
  }

  Operand reserved_shared() {
    std::vector<Variable>& variables = module_.variables;
    const auto index = static_cast<std::uint32_t>(
        std::ranges::find(variables, kReservedShared, &Variable::symbol) - variables.begin());
    if (index == variables.size()) {
      Variable& reserved = variables.emplace_back();
      reserved.symbol = kReservedShared;
      reserved.space = Space::shared;
      reserved.bytes = kReservedSharedBytes;
    }
    return {.kind = Kind::variable, .index = index};
  }

  void resolve_labels(Operand& operand, std::size_t scope) {
    if (operand.kind != Kind::special) return;
    const Operand* label = scopes_.find(operand.name, scope, function_);
    if (label == nullptr || (label->kind != Kind::label && label->kind != Kind::list)) return;
    branch_targets_ += label->members.size();
    if (branch_targets_ > kMaxBranchTargets) lexer_.fail("the branch tables are too long");
    operand = *label;
    for (Operand& member : operand.members) {
      const Operand* target = scopes_.find(member.name, scope, function_);
      if (target == nullptr || target->kind != Kind::label) lexer_.fail("a bad branch table");
      member = *target;
    }
  }

  Lexer& lexer_;
  Module& module_;
  const Names& globals_;
  Function& function_;
  Scopes scopes_;
  std::vector<std::size_t> instruction_scopes_;
  std::map<Position, std::uint32_t> latest_at_;
  std::uint32_t location_ = 0;
  std::size_t branch_targets_ = 0;
  bool in_call_ = false, of_no_line_ = false;
};

}  // namespace

void parse_body(Lexer& lexer, Module& module, const Names& globals, Function& function) {
  BodyParser(lexer, module, globals, function).parse();
}

}  // namespace workbook::ptx
