#include "classroom/submissions/answer_layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/cpp_lexer.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"
#include "toolchain/entry.hpp"
#include "toolchain/includes.hpp"
#include "toolchain/sources.hpp"

namespace workbook::classroom {
namespace {

constexpr std::size_t kMostPlaced = 500, kMostIncludes = 500, kMostListed = 16;

TreePath path_from(TreePath folder, const std::string& name) {
  for (std::string& part : split(name, '/')) {
    if (part == ".." && !folder.empty()) folder.pop_back();
    if (part != ".." && part != "." && !part.empty()) folder.push_back(std::move(part));
  }
  return folder;
}

}  // namespace

bool are_alike(const HandedFiles& handed, const std::vector<const HandedFile*>& files) {
  return std::ranges::all_of(files, [&](const HandedFile* file) {
    return trim(handed.text_of(*file)) == trim(handed.text_of(*files.front()));
  });
}

AnswerFile ambiguous_among(const std::string& what, const std::vector<const HandedFile*>& files) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(files.size(), kMostListed); ++i)
    names.push_back(files[i]->shown());
  return {.state = AnswerFile::State::ambiguous,
          .problem =
              fmt::format("Different files {}: {}.", terminal_safe_line(what), join(names, ", "))};
}

AnswerFile unreadable(const HandedFile& file) {
  return {.state = AnswerFile::State::unreadable,
          .problem = fmt::format("{} cannot be read: {}.", file.shown(), file.problem)};
}

void AnswerLayout::add(const HandedFile& file, const std::string& place) {
  if (!file.problem.empty()) trouble_ = unreadable(file);
  placed_.push_back({place, file.hash, handed_->text_of(file), &file});
  place_of_.emplace(&file, place);
}

void AnswerLayout::add_text(const std::string& text, const std::string& place) {
  placed_.push_back({place, handed_->keep(text), text});
}

void AnswerLayout::add_headers() {
  for (; searched_ < placed_.size(); ++searched_) {
    const Placed includer = placed_[searched_];
    if (includer.origin == nullptr) continue;
    std::vector<Include> includes = includes_in(includer.text).named;
    includes.resize(std::min(includes.size(), kMostIncludes));
    for (const Include& include : includes)
      add_header(*includer.origin, includer.place, include.name, include.quoted);
  }
}

void AnswerLayout::add_header(const HandedFile& includer, const std::string& from,
                              const std::string& name, bool quoted) {
  const std::filesystem::path root = "/root";
  const std::filesystem::path folder =
      quoted ? (root / from).parent_path() : root / "exercises" / cell_->id;
  const std::filesystem::path place = within_root(root, folder, name).lexically_relative(root);
  if (!is_free(place) || std::ranges::count(cell_->files, name) != 0) return;
  // A path into the workbook's cells/ works where the student wrote it.
  constexpr std::string_view kIncludeFolder = "/include/";
  if (const std::size_t at = name.rfind(kIncludeFolder);
      at != std::string::npos && name.find("cells/") < at) {
    const std::string given = name.substr(at + kIncludeFolder.size());
    if (course_has(given)) return add_text(fmt::format("#include <{}>\n", given), place);
  }
  const HandedFile* header = find_header(includer, name, quoted);
  if (header == nullptr) return;
  if (!holds(*header)) return add(*header, place);
  // A second copy would defeat #pragma once.
  const auto first_copy =
      (root / place_of_.at(header)).lexically_relative((root / place).parent_path());
  add_text(fmt::format("#include \"{}\"\n", first_copy.string()), place);
}

bool AnswerLayout::course_has(const std::string& name) const {
  return std::ranges::any_of(cell_->include_dirs, [&](const std::filesystem::path& each) {
    std::error_code absent;
    return is_regular_file(each / name, absent);
  });
}

/// Where the student's own compiler looked; then in the course; then wherever it may have got to.
const HandedFile* AnswerLayout::find_header(const HandedFile& includer, const std::string& name,
                                            bool quoted) {
  const TreePath folder(includer.path.begin(), includer.path.end() - 1);
  for (const std::string& path : {quoted ? name : "", cell_->id + "/" + name}) {
    const HandedFile* exact = handed_->at(path_from(folder, path));
    if (exact != nullptr && !handed_->is_the_workbooks(*exact)) return exact;
  }
  // A student's time.h, or a program called vector, must not hide the system's.
  std::error_code absent;
  const bool is_the_systems = !quoted && (name.find('.') == std::string::npos ||
                                          std::filesystem::exists("/usr/include/" + name, absent));
  if (course_has(name) || is_the_systems) return nullptr;
  const std::vector<const HandedFile*> found = handed_->like(
      name, includer.path, [&](const HandedFile& file) { return &file == &includer; });
  if (!are_alike(*handed_, found)) trouble_ = ambiguous_among("could be the header " + name, found);
  return found.empty() ? nullptr : found.front();
}

/// Whether a file can be written there.
bool AnswerLayout::is_free(const std::string& place) const {
  constexpr std::size_t kLongestPlace = 250;
  const bool writable = !place.empty() && place != "." && !place.ends_with('/') &&
                        place.size() <= kLongestPlace && place.find('\0') == std::string::npos;
  return writable && placed_.size() < kMostPlaced &&
         std::ranges::none_of(placed_, [&](const Placed& other) {
           return (other.place + "/").starts_with(place + "/") ||
                  place.starts_with(other.place + "/");
         });
}

bool AnswerLayout::defines(const std::string& function) const {
  return std::ranges::any_of(placed_, [&](const Placed& each) {
    return each.origin != nullptr && defines_function(each.text, function);
  });
}

bool AnswerLayout::mentions(const std::string& function) const {
  return std::ranges::any_of(placed_, [&](const Placed& each) {
    return std::ranges::count(code_tokens(each.text), bare_entry_name(function), &CppToken::text) !=
           0;
  });
}

AnswerFile AnswerLayout::answer() const {
  if (trouble_.state != AnswerFile::State::found) return trouble_;
  AnswerFile answer{.state = AnswerFile::State::found, .source_hash = placed_.front().hash};
  std::vector<std::string> texts;
  for (const Placed& each : placed_) {
    if (&each != placed_.data()) answer.others[each.place] = each.hash;
    if (each.origin != nullptr && answer.file.empty()) answer.file = each.origin->shown();
    texts.push_back(text_hash_of(each.text));
  }
  answer.text_hash = joint_hash(texts);
  return answer;
}

}  // namespace workbook::classroom
