#include "mutation/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "grading/grade.hpp"
#include "mutation/ptx_slices.hpp"
#include "storage/files.hpp"
#include "text/cpp_lexer.hpp"
#include "text/strings.hpp"

namespace workbook::mutation {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFileName = "mutants.cu";
/// A batch opens with two unchanged copies, so that whatever cannot be defined twice shows there.
constexpr std::size_t kControls = 2;

Compiled compile_text(const Toolkit& toolkit, const Cell& cell, const std::string& text,
                      const Entry& entry) {
  const TemporaryFolder folder;
  write_file(folder.path() / kFileName, text);
  CompileRequest request =
      compile_request(cell, {.file = folder.path() / kFileName, .shown_as = kFileName});
  request.include_dirs.push_back(cell.solution.parent_path());
  request.entry = entry;
  return compile(toolkit, request);
}

struct SplitSource {
  std::string directives;  ///< All but the pragmas.
  std::string code;        ///< All but the includes.
};

/// Headers cannot stand in a namespace. They come first, with the macros that they may depend on.
/// One that follows all the code builds on it, and stays.
SplitSource split_directives(const std::string& source) {
  const std::vector<std::string> lines = split_lines(source);
  std::vector<std::string_view> directive_on(lines.size());
  const std::vector<CppToken> tokens = code_tokens(source);
  const auto last_code = std::find_if(tokens.rbegin(), tokens.rend(),
                                      [](const CppToken& token) { return !token.in_directive; });
  const auto code_end = static_cast<std::size_t>(tokens.rend() - last_code);
  std::string_view directive;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].in_directive) continue;
    const bool starts_line = i == 0 || tokens[i - 1].line != tokens[i].line;
    if (starts_line && tokens[i].text == "#" && i + 1 < tokens.size())
      directive = tokens[i + 1].text;
    if (i < code_end || directive != "include") directive_on.at(tokens[i].line - 1) = directive;
  }
  SplitSource split;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!directive_on[i].empty() && directive_on[i] != "pragma")
      split.directives += lines[i] + "\n";
    if (directive_on[i] != "include") split.code += lines[i] + "\n";
  }
  return split;
}

bool is_struct(const ElementType& type) {
  const std::optional<ElementType> builtin = builtin_type(type.name);
  return !builtin || builtin->name != type.name;
}

/// The text of a batch, and the entry that the grader binds in it.
class BatchSource {
 public:
  BatchSource(const Cell& cell, const std::vector<const std::string*>& copies)
      : entry(entry_of(cell)) {
    text = split_directives(*copies.front()).directives;
    for (std::size_t copy = 0; copy < copies.size(); ++copy) {
      first_lines_.push_back(next_line());
      text +=
          fmt::format("namespace {} {{\n{}auto* workbook_copy_entry = {};\n}}\n",
                      namespace_of_copy(copy), split_directives(*copies[copy]).code, cell.entry);
    }
    first_lines_.push_back(next_line());
    for (std::size_t i = 0; i < entry.parameters.size(); ++i) {
      const ElementType& type = cell.parameters[i].type;
      if (!is_struct(type)) continue;
      // The struct may be the copy's own, or come from a header.
      const std::string alias = "workbook_struct_" + type.name;
      text += fmt::format("namespace {} {{ using {} = {}; }}\n", namespace_of_copy(0), alias,
                          type.name);
      std::string& spelt = entry.parameters[i].type;
      spelt.replace(spelt.rfind(type.name), type.name.size(), namespace_of_copy(0) + "::" + alias);
    }
    entry.name = namespace_of_copy(0) + "::" + cell.entry;
    if (cell.host_entry) add_dispatcher(copies.size());
  }

  std::optional<std::size_t> copy_at(int line) const {
    const auto next = std::upper_bound(first_lines_.begin(), first_lines_.end(), line);
    if (next == first_lines_.begin() || next == first_lines_.end()) return std::nullopt;
    return next - first_lines_.begin() - 1;
  }

  std::string text;
  Entry entry;

 private:
  int next_line() const { return 1 + static_cast<int>(std::count(text.begin(), text.end(), '\n')); }

  /// One executable serves all copies. It is started through a link that has the copy's number.
  void add_dispatcher(std::size_t copies) {
    entry.name = "workbook_dispatch";
    std::vector<std::string> entries, arguments;
    for (std::size_t copy = 0; copy < copies; ++copy)
      entries.push_back(fmt::format("(void*){}::workbook_copy_entry", namespace_of_copy(copy)));
    for (const Entry::Parameter& parameter : entry.parameters) arguments.push_back(parameter.name);
    text += fmt::format(R"(#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
{} {{
  void* workbook_entries[] = {{{}}};
  int workbook_copy = ::atoi(::strrchr((const char*)::getauxval(AT_EXECFN), '/') + 1);
  return ((decltype(&workbook_dispatch))workbook_entries[workbook_copy])({});
}}
)",
                        entry.signature(), join(entries, ", "), join(arguments, ", "));
  }

  std::vector<int> first_lines_;  ///< Of each copy, and of what follows the last.
};

std::vector<Compiled> programs_of_copies(const Cell& cell, Compiled batch, std::size_t copies,
                                         const fs::path& folder) {
  std::vector<std::string> symbols;
  for (const Parameter& parameter : cell.parameters) {
    if (parameter.is_symbol()) symbols.push_back(parameter.name);
  }
  const PtxSlices slices(std::exchange(batch.modules.at(0).ptx, {}));
  batch.findings.clear();
  batch.diagnostics.clear();
  fs::create_directories(folder);
  std::vector<Compiled> programs(copies, batch);
  for (std::size_t copy = 0; copy < copies; ++copy) {
    Compiled& program = programs[copy];
    program.modules[0].ptx = slices.module_of(copy, symbols);
    program.kernel_symbol =
        replace_all(batch.kernel_symbol, namespace_of_copy(0), namespace_of_copy(copy));
    if (!cell.host_entry) continue;
    program.executable = folder / std::to_string(copy);
    fs::create_symlink(absolute(batch.executable), program.executable);
  }
  return programs;
}

}  // namespace

std::size_t batch_size(const Compiled& model) {
  constexpr std::size_t kBatchBytes = 2'000'000, kLeast = 4, kMost = 150;
  return std::clamp(kBatchBytes / (model.modules.at(0).ptx.size() + 1), kLeast, kMost);
}

std::optional<CompiledMutants> compile_together(const Toolkit& toolkit, const Cell& cell,
                                                const std::string& source,
                                                std::span<const Mutant> mutants,
                                                const fs::path& folder) {
  std::set<std::size_t> refused;
  for (;;) {
    std::vector<const std::string*> copies(kControls, &source);
    std::vector<std::size_t> included;
    for (std::size_t i = 0; i < mutants.size(); ++i) {
      if (refused.contains(i)) continue;
      copies.push_back(&mutants[i].source);
      included.push_back(i);
    }
    const BatchSource batch(cell, copies);
    Compiled compiled = compile_text(toolkit, cell, batch.text, batch.entry);
    if (compiled.ok()) {
      std::vector<Compiled> programs =
          programs_of_copies(cell, std::move(compiled), copies.size(), folder);
      // Not the first copy, which would pass even if every program ran that one.
      CompiledMutants result{std::move(programs[kControls - 1])};
      result.programs.resize(mutants.size());
      for (std::size_t i = 0; i < included.size(); ++i)
        result.programs[included[i]] = std::move(programs[kControls + i]);
      return result;
    }
    const std::size_t refused_before = refused.size();
    for (const Finding& finding : compiled.findings) {
      if (finding.severity != Severity::error || finding.where.file != kFileName) continue;
      const std::optional<std::size_t> copy = batch.copy_at(finding.where.line);
      if (copy && *copy < kControls) return std::nullopt;
      if (copy) refused.insert(included[*copy - kControls]);
    }
    if (refused.size() == refused_before) return std::nullopt;
  }
}

Compiled compile_alone(const Toolkit& toolkit, const Cell& cell, const std::string& source) {
  return compile_text(toolkit, cell, source, entry_of(cell));
}

}  // namespace workbook::mutation
