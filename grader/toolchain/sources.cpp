#include "toolchain/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "process/paths.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

constexpr std::size_t kMostSourceBytes = std::size_t{16} << 20, kMostSourceFiles = 1000;

/// What follows `#include` on the line, if it is such a directive.
std::optional<std::string_view> include_operand(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('#')) return std::nullopt;
  line = trim(line.substr(1));
  if (!line.starts_with("include")) return std::nullopt;
  return trim(line.substr(std::string_view("include").size()));
}

/// Empty unless the operand starts with "name" or <name>.
std::string_view included_name(std::string_view operand) {
  if (!operand.starts_with('"') && !operand.starts_with('<')) return {};
  const std::size_t end = operand.find(operand[0] == '<' ? '>' : '"', 1);
  return end == std::string_view::npos ? std::string_view() : operand.substr(1, end - 1);
}

bool is_header(const std::filesystem::path& path) {
  constexpr std::string_view kEndings[] = {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl"};
  return std::count(std::begin(kEndings), std::end(kEndings),
                    lower_case(path.extension().native()));
}

/// nvcc tells the language by the ending.
std::string unit_ending(const std::filesystem::path& path) {
  const std::string ending = lower_case(path.extension().native());
  if (ending == ".cpp" || ending == ".cc" || ending == ".cxx") return ".cpp";
  return ending == ".c" ? ".c" : ".cu";
}

class SourceCollector {
 public:
  explicit SourceCollector(const CompileRequest& request) : request_(request) {}

  SourceSet gather() {
    for (const std::filesystem::path& source : request_.sources) {
      const bool first = set_.files.empty();
      add(source, first && !request_.shown_as.empty() ? request_.shown_as : source.string(),
          first && request_.entry ? ".cu" : unit_ending(source));
    }
    set_.unit_count = set_.files.size();
    for (std::size_t i = 0; i < set_.files.size() && set_.findings.empty(); ++i) copy(i);
    return std::move(set_);
  }

 private:
  std::size_t add(const std::filesystem::path& path, const std::string& shown,
                  const std::string& ending) {
    const std::size_t index = set_.files.size();
    const std::string stem = std::filesystem::path(shown).stem().string().substr(0, 40);
    set_.files.push_back({fmt::format("{}-{}{}", index, plain_name(stem), ending), shown});
    origins_.push_back(path);
    std::error_code ignored;
    index_of_.emplace(weakly_canonical(path, ignored), index);
    return index;
  }

  void refuse(std::size_t index, const std::string& message, const std::string& advice) {
    set_.findings.push_back({.kind = FindingKind::compile,
                             .where = {set_.files[index].shown},
                             .message = message,
                             .advice = advice});
  }

  void copy(std::size_t index) {
    std::error_code unreadable;
    const std::uintmax_t bytes = file_size(origins_[index], unreadable);
    total_bytes_ += unreadable ? 0 : bytes;
    if (total_bytes_ > kMostSourceBytes || index >= kMostSourceFiles) {
      return refuse(index,
                    fmt::format("the source is larger than the limit of {} MB in {} files",
                                kMostSourceBytes >> 20, kMostSourceFiles),
                    "");
    }
    const std::string original = read_text(origins_[index], kMostSourceBytes);
    if (original.find('\0') != std::string::npos || original.starts_with("{\\rtf") ||
        original.starts_with("%PDF")) {
      return refuse(index, "this is not a plain text file",
                    "Save the source as plain text, not as a document, an archive or a program.");
    }
    std::string text;
    for (const std::string& line : split_lines(original)) text += redirected(index, line) + '\n';
    set_.files[index].text = std::move(text);
  }

  /// The line, but if it includes a local file, including that file's copy.
  std::string redirected(std::size_t includer, const std::string& line) {
    const std::optional<std::string_view> operand = include_operand(line);
    const std::string_view name = included_name(operand.value_or(""));
    if ((operand && name.empty()) || line.find("__has_include") != std::string::npos) {
      fall_back_on_originals(includer);
    }
    if (name.empty()) return line;
    const std::optional<std::size_t> header =
        find_header(includer, replace_all(name, "\\", "/"), operand->starts_with('"'));
    if (!header) {
      set_.system_headers.emplace(name);
      return line;
    }
    return fmt::format("#include \"{}\"{}", set_.files[*header].name,
                       operand->substr(name.size() + 2));
  }

  void fall_back_on_originals(std::size_t includer) {
    if (request_.sandboxed) return;
    std::vector<std::filesystem::path>& folders = set_.fallback_dirs;
    if (folders.empty()) folders = request_.include_dirs;
    const std::filesystem::path own = absolute(origins_[includer]).parent_path();
    if (std::count(folders.begin(), folders.end(), own) == 0) folders.insert(folders.begin(), own);
  }

  std::optional<std::size_t> find_header(std::size_t includer, const std::string& name,
                                         bool quoted) {
    std::vector<std::filesystem::path> folders = request_.include_dirs;
    if (quoted) folders.insert(folders.begin(), origins_[includer].parent_path());
    for (std::size_t i = 0; i < folders.size(); ++i) {
      std::error_code missing;
      const std::filesystem::path path = folders[i] / name, real = canonical(path, missing);
      if (missing || !is_regular_file(real, missing) || !may_include(real)) continue;
      if (const auto known = index_of_.find(real); known != index_of_.end()) return known->second;
      const std::filesystem::path shown =
          quoted && i == 0 ? std::filesystem::path(set_.files[includer].shown).parent_path() / name
                           : path;
      return add(path, shown.lexically_normal(), ".h");
    }
    return std::nullopt;
  }

  /// The student chooses the name, and the grader reads the file outside the sandbox.
  bool may_include(const std::filesystem::path& real) const {
    if (!request_.sandboxed) return true;
    std::vector<std::filesystem::path> roots = request_.include_dirs;
    for (const auto& source : request_.sources) roots.push_back(absolute(source).parent_path());
    return is_header(real) && std::any_of(roots.begin(), roots.end(), [&](const auto& root) {
             return lies_within(real, root);
           });
  }

  const CompileRequest& request_;
  SourceSet set_;
  std::vector<std::filesystem::path> origins_;  ///< Of each of `set_.files`.
  std::map<std::filesystem::path, std::size_t> index_of_;
  std::uintmax_t total_bytes_ = 0;
};

}  // namespace

std::map<std::string, std::string> SourceSet::shown_by_label() const {
  std::map<std::string, std::string> shown;
  for (const SourceCopy& file : files) shown[file.label()] = file.shown;
  return shown;
}

SourceSet gather_sources(const CompileRequest& request) {
  return SourceCollector(request).gather();
}

std::string plain_name(std::string_view name) {
  std::string plain(name);
  for (char& c : plain) {
    const bool alphanumeric = c > 0 && std::isalnum(c) != 0;
    if (!alphanumeric && std::string_view("/.-+").find(c) == std::string_view::npos) c = '_';
  }
  return plain;
}

}  // namespace workbook
