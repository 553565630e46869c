#include "toolchain/entry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "ptx/outline.hpp"
#include "storage/assets.hpp"
#include "text/cpp_lexer.hpp"
#include "text/edit.hpp"
#include "text/strings.hpp"
#include "text/template.hpp"

namespace workbook {
namespace {

/// Each list of parameter types that the entry allows: any input pointer may lack its const.
std::vector<std::vector<std::string>> allowed_parameter_types(const Entry& entry) {
  constexpr std::size_t kMostLists = 1024;
  constexpr std::string_view kConst = "const ";
  std::vector<std::vector<std::string>> lists(1);
  for (const Entry::Parameter& parameter : entry.parameters) {
    const std::size_t count = lists.size();
    const bool optional_const = parameter.type.starts_with(kConst) && parameter.type.ends_with('*');
    for (std::size_t i = 0; i < count; ++i) {
      if (optional_const && count < kMostLists) {
        lists.push_back(lists[i]);
        lists.back().push_back(parameter.type.substr(kConst.size()));
      }
      lists[i].push_back(parameter.type);
    }
  }
  return lists;
}

struct Definition {
  std::string name;
  SourceLine where;
  std::string heading;  ///< Such as "__global__ void scale(float* x)".
};

/// On one line, with a space wherever the source has space or a comment.
std::string spelling_of(std::span<const CppToken> tokens) {
  std::string text;
  std::size_t end = tokens.front().offset;
  for (const CppToken& token : tokens) {
    text.append(token.offset > end ? " " : "").append(token.text);
    end = token.offset + token.text.size();
  }
  return text;
}

/// `heading` is what stands before an opening brace. Nothing unless that opens a function's body.
std::optional<Definition> definition_with(std::span<const CppToken> heading,
                                          const SourceCopy& file) {
  constexpr std::size_t kLongestHeading = 2000;
  if (text_of(heading).size() > kLongestHeading) return std::nullopt;
  // The name stands before the last pair of parentheses, and after a type.
  int depth = 0;
  for (std::size_t i = heading.size(); i-- > 2;) {
    if (heading[i].text == ")") ++depth;
    if (heading[i].text != "(" || --depth != 0) continue;
    const CppToken& name = heading[i - 1];
    if (name.kind != CppToken::Kind::identifier || heading[0].text == "else") break;
    return Definition{std::string(name.text), {file.shown, name.line}, spelling_of(heading)};
  }
  return std::nullopt;
}

/// Found from the tokens alone, so good only for messages: the compiler decides what binds.
std::vector<Definition> definitions_in(const SourceSet& sources) {
  constexpr std::size_t kMostDefinitions = 5000;
  std::vector<Definition> definitions;
  for (const SourceCopy& file : sources.files) {
    const std::vector<CppToken> tokens = code_tokens(file.text);
    auto start = tokens.begin();
    for (auto token = start; token != tokens.end() && definitions.size() < kMostDefinitions;
         ++token) {
      const bool opens = token->text == "{";
      if (opens && !token->in_directive) {
        if (auto found = definition_with({start, token}, file)) definitions.push_back(*found);
      }
      if (opens || token->text == "}" || token->text == ";" || token->in_directive)
        start = token + 1;
    }
  }
  return definitions;
}

const Definition* definition_named(const std::vector<Definition>& all, const std::string& name) {
  const auto found = std::find_if(all.begin(), all.end(), [&](auto& d) { return d.name == name; });
  return found == all.end() ? nullptr : &*found;
}

bool is_kernel(const Definition& definition) {
  return definition.heading.find("__global__") != std::string::npos;
}

/// The function that the student seems to have meant as the entry.
const Definition* likely_entry(const Entry& entry, const std::vector<Definition>& definitions) {
  std::vector<std::string> names;
  for (const Definition& definition : definitions) {
    const bool same_kind = is_kernel(definition) == (entry.kind == Entry::Kind::kernel);
    if (same_kind && definition.name != "main") names.push_back(definition.name);
  }
  return definition_named(
      definitions, names.size() == 1 ? names[0] : nearest_name(entry.name, names).value_or(""));
}

std::string mismatch_advice(const Entry& entry, const Definition& found) {
  const bool wants_kernel = entry.kind == Entry::Kind::kernel;
  const char* rule =
      is_kernel(found) == wants_kernel
          ? "The names of the parameters are yours to choose; their types and order are not, and "
            "the function must be outside any namespace or class."
      : wants_kernel ? "The grader launches it, so it must be __global__."
                     : "The grader calls it on the host, and it launches your kernel.";
  return fmt::format("Yours is `{}`. {}", found.heading, rule);
}

}  // namespace

std::string Entry::signature() const {
  std::vector<std::string> declared;
  declared.reserve(parameters.size());
  for (const Parameter& p : parameters) declared.push_back(p.type + " " + p.name);
  return fmt::format("{}{} {}({})", kind == Kind::kernel ? "__global__ " : "", returns, name,
                     join(declared, ", "));
}

std::string entry_trailer(const Entry& entry) {
  const std::vector<std::vector<std::string>> lists = allowed_parameter_types(entry);
  std::string allowed;
  for (const std::vector<std::string>& types : lists) {
    allowed += fmt::format("auto workbook_allowed({1} (*)({0})) -> {1} (*)({0});\n",
                           join(types, ", "), entry.returns);
  }
  std::vector<std::string> arguments;  // Of the last list, which converts to any of them.
  for (const std::string& type : lists.back()) {
    arguments.push_back(
        fmt::format("*static_cast<{}*>(workbook_arguments[{}])", type, arguments.size()));
  }
  const std::string store =
      entry.returns == "void"
          ? ""
          : fmt::format("**static_cast<{}**>(workbook_arguments[{}]) = ", entry.returns,
                        arguments.size());
  const char* binding = entry.kind == Entry::Kind::kernel ? "toolchain/assets/bind_kernel.cu.in"
                                                          : "toolchain/assets/bind_host.cu.in";
  const std::string trailer =
      std::string(asset("toolchain/assets/trailer.cu.in")).append(asset(binding));
  return fill_template(trailer, {{"label", std::string(kTrailerLabel)},
                                 {"allowed", allowed},
                                 {"store", store},
                                 {"name", entry.name},
                                 {"arguments", join(arguments, ", ")}});
}

std::optional<std::string> take_kernel_symbol(std::string& ptx) {
  using Kind = ptx::Statement::Kind;
  const std::vector<ptx::Statement> statements = ptx::outline(ptx);
  const auto variable = std::find_if(statements.begin(), statements.end(), [](const auto& s) {
    return s.kind == Kind::variable && s.name == "workbook_entry";
  });
  if (variable == statements.end()) return std::nullopt;
  std::string symbol(variable->initialiser);
  const bool defined = std::any_of(statements.begin(), statements.end(), [&](const auto& s) {
    return s.kind == Kind::kernel && s.name == symbol;
  });
  ptx = edited(ptx, {{variable->text, ""}});
  if (!defined) return std::nullopt;
  return symbol;
}

std::string bare_entry_name(const std::string& name) {
  const std::string plain = name.substr(0, name.find('<'));
  return plain.substr(plain.rfind(':') + 1);
}

std::vector<std::string> defined_functions(const std::string& text) {
  std::vector<std::string> names;
  for (Definition& definition : definitions_in({{{.text = text}}}))
    names.push_back(std::move(definition.name));
  return names;
}

bool defines_function(const std::string& text, const std::string& name) {
  const std::string plain = bare_entry_name(name);
  return text.find(plain) != std::string::npos &&
         definition_named(definitions_in({{{.text = text}}}), plain) != nullptr;
}

SourceLine find_entry_line(const Entry& entry, const SourceSet& sources) {
  const std::vector<Definition> definitions = definitions_in(sources);
  const Definition* found = definition_named(definitions, entry.name);
  return found != nullptr ? found->where : SourceLine{sources.files[0].shown};
}

Finding unbound_entry(const Entry& entry, const SourceSet& sources) {
  const std::vector<Definition> definitions = definitions_in(sources);
  Finding finding = {.kind = FindingKind::compile, .where = {sources.files[0].shown}};
  if (const Definition* found = definition_named(definitions, entry.name)) {
    finding.where = found->where;
    finding.message =
        fmt::format("{} has the wrong signature: expected `{}`", entry.name, entry.signature());
    finding.advice = mismatch_advice(entry, *found);
    return finding;
  }
  finding.message = fmt::format("{} is not defined: expected `{}`", entry.name, entry.signature());
  if (const Definition* meant = likely_entry(entry, definitions)) {
    finding.where = meant->where;
    finding.advice = fmt::format("The file defines {}. If that is your answer, name it {}.",
                                 meant->name, entry.name);
  }
  return finding;
}

}  // namespace workbook
