#include "teaching/notebook_wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "course/lesson_pictures.hpp"
#include "storage/files.hpp"
#include "text/data_uri.hpp"
#include "text/decode.hpp"
#include "text/markup.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

std::string with_magics(std::string_view text) {
  return replace_all(replace_all(text, "./grade check ", "%%check "), "./grade ", "%grader ");
}

std::string without_exercise_path(std::string text, const Cell& cell) {
  const std::string path = fmt::format("`exercises/{}.cu`", cell.id);
  for (std::size_t at = text.find(path); at != std::string::npos; at = text.find(path, at)) {
    const std::string_view before = std::string_view(text).substr(0, at);
    const bool starts_sentence = at == 0 || before.ends_with("\n\n") || trim(before).ends_with('.');
    text.replace(at, path.size(), starts_sentence ? "The code below" : "the code below");
  }
  return text;
}

/// What stands for `address` in the notebook: a picture's own bytes, or the way to a file.
std::string address_in_notebook(const std::string& address, const Lesson& lesson, const Cell& cell,
                                const std::filesystem::path& notebook_folder) {
  if (const auto found = lesson.pictures.find(address); found != lesson.pictures.end()) {
    const std::string_view type = picture_type(found->second);
    if (!type.empty()) return data_uri(type, read_file(found->second));
  }
  const std::string name = address.substr(0, address.find('#'));
  std::error_code absent;
  if (name.empty() || name.starts_with('/') ||
      !exists(cell.folder / replace_all(name, "%20", " "), absent))
    return address;
  std::string way;
  for (const std::filesystem::path& step : relative(cell.folder, notebook_folder))
    way += url_escaped(step.string()) + "/";
  return way + address;
}

/// Of an address that starts `text`, and has no angle brackets round it.
std::size_t bare_address_length(std::string_view text) {
  int depth = 0;
  const auto ends = [&](char letter) {
    depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
    return depth < 0 || letter == ' ' || letter == '\n';
  };
  return std::ranges::find_if(text, ends) - text.begin();
}

std::string with_addresses_moved(const Lesson& lesson, const Cell& cell,
                                 const std::filesystem::path& notebook_folder) {
  std::string text = lesson.markdown;
  // An address follows one of these: in place, or in the definition of a reference.
  for (const std::string_view lead : {"](", "]: "}) {
    for (std::size_t at = text.find(lead); at != std::string::npos; at = text.find(lead, at)) {
      at += lead.size();
      const bool bracketed = text[at] == '<';
      if (bracketed) ++at;
      const std::string_view rest = std::string_view(text).substr(at);
      const std::string address(
          rest.substr(0, bracketed ? rest.find('>') : bare_address_length(rest)));
      text.replace(at, address.size(), address_in_notebook(address, lesson, cell, notebook_folder));
    }
  }
  return text;
}

/// Such as "// Check your work:  ./grade check b", which running the cell now does.
bool says_how_to_start(const std::string& line) {
  const std::vector<std::string> words = split_words(line);
  return line.starts_with("//") && words.size() > 3 && words[words.size() - 3] == "./grade" &&
         is_one_of(words[words.size() - 2], {"lesson", "check"});
}

}  // namespace

std::string lesson_for_notebook(const Cell& cell, const std::filesystem::path& notebook_folder) {
  const Lesson lesson = read_lesson(cell);
  if (trim(lesson.markdown).empty())
    return fmt::format("# {}\n\n{}", markdown_escaped(cell.title), cell.summary);
  const std::string text =
      with_magics(without_exercise_path(with_addresses_moved(lesson, cell, notebook_folder), cell));
  // More viewers know C++ by name than CUDA.
  return replace_all(text, "```cuda\n", "```cpp\n");
}

std::string stub_for_notebook(const std::filesystem::path& stub) {
  std::vector<std::string> lines = split_lines(read_text(stub));
  std::erase_if(lines, says_how_to_start);
  return with_magics(replace_all(join(lines, "\n"), "\n//\n\n", "\n\n"));
}

}  // namespace workbook
