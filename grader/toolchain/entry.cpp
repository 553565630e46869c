#include "toolchain/entry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "storage/assets.hpp"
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

/// With spaces in place of comments and the insides of string literals.
std::string code_only(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::size_t end = i;
    if (text.compare(i, 2, "//") == 0) {
      end = text.find('\n', i);
    } else if (text.compare(i, 2, "/*") == 0) {
      end = std::min(text.find("*/", i + 2), text.size()) + 2;
    } else if (text[i] == '"') {
      for (++end; end < text.size() && text[end] != '"' && text[end] != '\n'; ++end) {
        if (text[end] == '\\') ++end;
      }
      ++end;
    }
    if (end == i) continue;
    for (; i < std::min(end, text.size()); ++i) {
      if (text[i] != '\n') text[i] = ' ';
    }
    --i;
  }
  return text;
}

struct Definition {
  std::string name;
  SourceLine where;
  std::string heading;  ///< Such as "__global__ void scale(float* x)".
};

bool is_name_character(char c) { return c == '_' || (c > 0 && std::isalnum(c) != 0); }

/// The function whose body opens at `brace`, if that is what opens there.
std::optional<Definition> definition_before(std::string_view code, std::size_t brace) {
  constexpr std::size_t kLongestHeading = 2000;
  std::string_view before = code.substr(0, brace);
  before.remove_prefix(brace - std::min(brace, kLongestHeading));
  before = trim(before.substr(before.find_last_of(";{}") + 1));
  if (const std::size_t directive = before.rfind('#'); directive != std::string_view::npos) {
    before = trim(before.substr(std::min(before.find('\n', directive), before.size())));
  }
  std::size_t open = before.rfind(')');
  for (int depth = 0; open != std::string_view::npos; --open) {
    depth += before[open] == ')' ? 1 : before[open] == '(' ? -1 : 0;
    if (depth == 0) break;
  }
  if (open == std::string_view::npos) return std::nullopt;
  const std::string_view lead = trim(before.substr(0, open));
  const auto start = std::find_if_not(lead.rbegin(), lead.rend(), is_name_character).base();
  if (start == lead.begin() || start == lead.end() || trim(lead).starts_with("else")) {
    return std::nullopt;
  }
  const int line = 1 + static_cast<int>(std::count(code.data(), &*start, '\n'));
  return Definition{{start, lead.end()}, {"", line}, join(split_words(before), " ")};
}

/// Told from the text alone, so only for messages: the compiler decides what binds.
std::vector<Definition> definitions_in(const SourceSet& sources) {
  constexpr std::size_t kMostDefinitions = 500;
  std::vector<Definition> definitions;
  for (const SourceCopy& file : sources.files) {
    const std::string code = code_only(file.text);
    for (std::size_t brace = code.find('{');
         brace != std::string::npos && definitions.size() < kMostDefinitions;
         brace = code.find('{', brace + 1)) {
      if (std::optional<Definition> definition = definition_before(code, brace)) {
        definition->where.file = file.shown;
        definitions.push_back(*definition);
      }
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
  return fmt::format("{}void {}({})", kind == Kind::kernel ? "__global__ " : "", name,
                     join(declared, ", "));
}

std::string entry_trailer(const Entry& entry) {
  const std::vector<std::vector<std::string>> lists = allowed_parameter_types(entry);
  std::string allowed;
  for (const std::vector<std::string>& types : lists) {
    allowed +=
        fmt::format("auto workbook_allowed(void (*)({0})) -> void (*)({0});\n", join(types, ", "));
  }
  std::vector<std::string> arguments;  // Of the last list, which converts to any of them.
  for (const std::string& type : lists.back()) {
    arguments.push_back(
        fmt::format("*static_cast<{}*>(workbook_arguments[{}])", type, arguments.size()));
  }
  const char* binding = entry.kind == Entry::Kind::kernel ? "toolchain/assets/bind_kernel.cu.in"
                                                          : "toolchain/assets/bind_host.cu.in";
  const std::string trailer =
      std::string(asset("toolchain/assets/trailer.cu.in")).append(asset(binding));
  return fill_template(trailer, {{"label", std::string(kTrailerLabel)},
                                 {"allowed", allowed},
                                 {"name", entry.name},
                                 {"arguments", join(arguments, ", ")}});
}

std::optional<std::string> take_kernel_symbol(std::string& ptx) {
  constexpr std::string_view kVariable = " workbook_entry = ";
  const std::size_t at = ptx.rfind(kVariable), end = ptx.find(';', at);
  if (end == std::string::npos) return std::nullopt;
  std::string symbol = ptx.substr(at + kVariable.size(), end - at - kVariable.size());
  const std::size_t line_start = ptx.rfind('\n', at) + 1;
  ptx.erase(line_start, end + 1 - line_start);
  // A definition has its parenthesis straight after the name; a declaration on the next line.
  if (ptx.find(".entry " + symbol + "(") == std::string::npos) return std::nullopt;
  return symbol;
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
