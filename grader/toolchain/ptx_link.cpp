#include "toolchain/ptx_link.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "text/strings.hpp"

namespace workbook {
namespace {

constexpr std::string_view kSymbolCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$";

/// One of the top-level parts of a module.
struct Statement {
  enum class Kind { header, variable, prototype, function, debugging };
  Kind kind = Kind::header;
  std::string text, name;

  bool is(std::string_view linkage) const { return text.starts_with(linkage); }
  bool is_private() const { return !is(".visible") && !is(".weak") && !is(".extern"); }
};

bool declares_code(const std::string& line) {
  return line.find(".func ") != std::string::npos || line.find(".entry ") != std::string::npos;
}

/// From a first line such as ".func  (.param .b32 result) name(" or ".global .b8 name[4] = {1};".
std::string declared_name(std::string line) {
  if (const std::size_t result = line.find("(."); result != std::string::npos) {
    line.erase(result, line.find(')', result) + 1 - result);
  }
  const std::vector<std::string> words = split_words(line.substr(0, line.find_first_of("([=;")));
  return words.empty() ? "" : words.back();
}

Statement begin_statement(const std::string& line) {
  using Kind = Statement::Kind;
  if (line.starts_with(".file") || line.starts_with(".section")) return {Kind::debugging};
  if (declares_code(line)) return {Kind::function, "", declared_name(line)};
  if (line.ends_with(';')) return {Kind::variable, "", declared_name(line)};
  return {};
}

std::vector<Statement> statements_of(const std::string& module) {
  using Kind = Statement::Kind;
  std::vector<Statement> statements;
  bool open = false;
  std::ptrdiff_t depth = 0;
  for (const std::string& whole : split_lines(module)) {
    const std::string line(trim(std::string_view(whole).substr(0, whole.find("//"))));
    if (line.empty()) continue;
    if (!open) statements.push_back(begin_statement(line));
    Statement& statement = statements.back();
    statement.text += line + '\n';
    depth += std::count(line.begin(), line.end(), '{') - std::count(line.begin(), line.end(), '}');
    const bool has_body = statement.kind == Kind::function || statement.is(".section");
    open = has_body && (depth > 0 || !(line.ends_with('}') || line.ends_with(';')));
    if (has_body && !open && line.ends_with(';')) statement.kind = Kind::prototype;
  }
  return statements;
}

std::string with_symbols_renamed(std::string_view text,
                                 const std::map<std::string, std::string>& names) {
  std::string renamed;
  while (!text.empty()) {
    const std::string token(
        text.substr(0, std::max<std::size_t>(text.find_first_not_of(kSymbolCharacters), 1)));
    const auto found = names.find(token);
    renamed += found == names.end() ? token : found->second;
    text.remove_prefix(token.size());
  }
  return renamed;
}

/// Gives the module file numbers and line-table labels that no other has.
std::string with_own_line_table(std::string module, std::size_t index) {
  // The prefix has a fixed width, so that no two pairs of module and file give one number.
  for (const char* mark : {".loc\t", ".file\t", "inlined_at "}) {
    module = replace_all(module, mark, fmt::format("{}{}", mark, 1000 + index));
  }
  return replace_all(module, "$L__info_string", fmt::format("$L__info_string{}_", index));
}

/// Of all modules, with a new name for each private symbol that an earlier module has too.
std::vector<Statement> all_statements(const std::vector<std::string>& modules) {
  std::vector<Statement> all;
  std::set<std::string> taken;
  for (std::size_t i = 0; i < modules.size(); ++i) {
    const std::string module = with_own_line_table(modules[i], i);
    std::map<std::string, std::string> names;
    for (const Statement& statement : statements_of(module)) {
      if (statement.is_private() && taken.contains(statement.name)) {
        names[statement.name] = fmt::format("{}$in{}", statement.name, i);
      }
    }
    for (Statement& statement : statements_of(with_symbols_renamed(module, names))) {
      if (!statement.name.empty()) taken.insert(statement.name);
      if (i == 0 || statement.kind != Statement::Kind::header) all.push_back(std::move(statement));
    }
  }
  return all;
}

}  // namespace

std::string link_ptx(const std::vector<std::string>& modules) {
  using Kind = Statement::Kind;
  const std::vector<Statement> statements = all_statements(modules);
  std::map<std::string, const Statement*> definitions;
  for (const Statement& statement : statements) {
    if (statement.kind != Kind::prototype && !statement.is(".extern")) {
      definitions.emplace(statement.name, &statement);
    }
  }
  std::map<Kind, std::string> parts;
  std::set<std::string> declared;
  for (const Statement& statement : statements) {
    const auto found = definitions.find(statement.name);
    const Statement* definition = found == definitions.end() ? nullptr : found->second;
    if (statement.kind == Kind::prototype || statement.is(".extern")) {
      if (!declared.insert(statement.name).second) continue;
      if (definition == nullptr) {
        parts[statement.kind] += statement.text;
      } else if (definition->kind == Kind::function) {
        parts[Kind::prototype] += definition->text.substr(0, definition->text.find('{')) + ";\n";
      }
    } else if (!statement.is(".weak") || definition == &statement) {
      parts[statement.kind] += statement.text;
    }
  }
  // In this order, everything is declared before its use.
  return parts[Kind::header] + parts[Kind::prototype] + parts[Kind::variable] +
         parts[Kind::function] + parts[Kind::debugging];
}

}  // namespace workbook
