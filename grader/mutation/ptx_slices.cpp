#include "mutation/ptx_slices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <string_view>

#include "device/device.hpp"
#include "ptx/lexer.hpp"
#include "ptx/parser.hpp"
#include "text/strings.hpp"

namespace workbook::mutation {
namespace {

constexpr std::string_view kNamespacePrefix = "workbook_mutant_";
constexpr std::size_t kCopyDigits = 4;

std::optional<std::size_t> copy_named_in(std::string_view symbol) {
  const std::size_t at = symbol.find(kNamespacePrefix);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view digits = symbol.substr(at + kNamespacePrefix.size(), kCopyDigits);
  std::size_t copy = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), copy);
  return copy;
}

bool opens_declaration(std::string_view token) {
  constexpr std::string_view kOpeners[] = {".visible", ".extern", ".weak",  ".common", ".entry",
                                           ".func",    ".global", ".const", ".shared"};
  return std::find(std::begin(kOpeners), std::end(kOpeners), token) != std::end(kOpeners);
}

std::string variable_fingerprint(const ptx::Variable& variable) {
  std::string text = fmt::format("{} {} {} {};", static_cast<int>(variable.space), variable.bytes,
                                 variable.alignment, variable.initial);
  for (const ptx::Relocation& relocation : variable.relocations)
    text += fmt::format("{} {};", relocation.target.index, relocation.target.value);
  return text;
}

std::string instruction_fingerprint(const ptx::Instruction& instruction) {
  std::string text = instruction.spelling();
  const auto add = [&](const ptx::Operand& part) {
    const bool named =
        part.kind == ptx::Operand::Kind::special || part.kind == ptx::Operand::Kind::reg;
    text += fmt::format(" {} {} {} {} {}", static_cast<int>(part.kind), part.negated, part.index,
                        part.value, named ? part.name : "");
  };
  for (const ptx::Operand& operand : instruction.guard) ptx::for_each_part(operand, add);
  for (const ptx::Operand& operand : instruction.operands) ptx::for_each_part(operand, add);
  return text + ";";
}

}  // namespace

std::string namespace_of_copy(std::size_t copy) {
  return fmt::format("{}{:0{}}", kNamespacePrefix, copy, kCopyDigits);
}

std::string without_copy_namespaces(const std::string& message) {
  const std::optional<std::size_t> copy = copy_named_in(message);
  return copy ? replace_all(message, namespace_of_copy(*copy) + "::", "") : message;
}

PtxSlices::PtxSlices(const std::string& ptx) {
  ptx::Lexer lexer(ptx);
  const char* start = ptx.data();
  const auto cut = [&](Slice slice) {
    const char* end = lexer.at_end() ? ptx.data() + ptx.size() : lexer.peek().data();
    slice.text.assign(start, end);
    start = end;
    slices_.push_back(std::move(slice));
  };
  while (!lexer.at_end()) {
    while (!lexer.at_end() && !opens_declaration(lexer.peek())) lexer.take();
    cut({});

    Slice declaration;
    for (int depth = 0; !lexer.at_end();) {
      const std::string_view token = lexer.take();
      if (!declaration.copy) {
        declaration.copy = copy_named_in(token);
        if (declaration.copy) declaration.symbol = token;
      }
      depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
      if (depth == 0 && (token == ";" || (token == "}" && lexer.peek() != ";"))) break;
    }
    cut(std::move(declaration));
  }
}

std::string PtxSlices::module_of(std::size_t copy, const std::vector<std::string>& symbols) const {
  std::string module;
  for (const Slice& slice : slices_) {
    if (slice.copy.value_or(copy) == copy) module += slice.text;
  }
  for (const Slice& slice : slices_) {
    if (slice.copy != copy) continue;
    for (const std::string& name : symbols) {
      if (source_name(slice.symbol) == namespace_of_copy(copy) + "::" + name)
        module = replace_all(module, slice.symbol, name);
    }
  }
  return module;
}

std::string code_fingerprint(const std::string& ptx) {
  const ptx::Module module = ptx::parse(ptx);
  std::string text;
  for (const ptx::Variable& variable : module.variables) text += variable_fingerprint(variable);
  for (const ptx::Function& function : module.functions) {
    text += fmt::format("\n{}:", function.max_threads);
    for (const ptx::Variable& variable : function.variables) text += variable_fingerprint(variable);
    for (const ptx::Instruction& instruction : function.instructions)
      text += instruction_fingerprint(instruction);
  }
  return text;
}

}  // namespace workbook::mutation
