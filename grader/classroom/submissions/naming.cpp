#include "classroom/submissions/naming.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "text/decode.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::classroom {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kDigits) == std::string_view::npos;
}

std::string joined_words(const std::vector<std::string>& words, std::size_t from, std::size_t to) {
  return join({words.begin() + from, words.begin() + to}, "_");
}

/// What follows a Canvas id: an attachment's number and name, or the page for a typed answer.
std::optional<std::string> canvas_file_after(const std::vector<std::string>& words,
                                             std::size_t id) {
  const std::string& next = words[id + 1];
  if (id + 2 == words.size()) {
    return next == "text.html" || next == "link.html" ? std::optional<std::string>("")
                                                      : std::nullopt;
  }
  if (!is_digits(next)) return std::nullopt;
  return joined_words(words, id + 2, words.size());
}

std::optional<DownloadName> parse_quiz_name(const std::vector<std::string>& words) {
  for (std::size_t at = 1; at + 3 < words.size(); ++at) {
    // Canvas lets no number stand between underscores in a student's name.
    if (is_digits(words[at]) && words[at + 1] != "question") break;
    if (words[at] != "question" || !is_digits(words[at + 1]) || !is_digits(words[at + 2])) continue;
    const std::string whose = joined_words(words, 0, at);
    const std::size_t id = whose.find_last_not_of(kDigits) + 1;
    if (id == whose.size()) break;
    Student student{.name = whose.substr(0, id),
                    .origin = Student::Origin::canvas,
                    .platform_id = whose.substr(id)};
    student.id = student.name + "_" + student.platform_id;
    return DownloadName{student, joined_words(words, at + 3, words.size()), true};
  }
  return std::nullopt;
}

bool drop_uuid(std::string& stem) {
  constexpr std::string_view kForm = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  if (stem.size() <= kForm.size() ||
      !std::equal(kForm.rbegin(), kForm.rend(), stem.rbegin(), [](char form, unsigned char is) {
        return form == 'x' ? std::isxdigit(is) != 0 : is == '-';
      }))
    return false;
  stem.resize(stem.size() - kForm.size());
  return true;
}

/// Takes one "-1", " (1)" or UUID off the end.
bool drop_repeat_mark(std::string& stem) {
  if (drop_uuid(stem)) return true;
  const bool bracketed = stem.ends_with(')');
  const std::size_t mark = stem.rfind(bracketed ? '(' : '-');
  if (mark == std::string::npos) return false;
  const std::size_t digits = stem.size() - mark - (bracketed ? 2 : 1);
  if (!is_digits(std::string_view(stem).substr(mark + 1, digits))) return false;
  stem = std::string(trim(std::string_view(stem).substr(0, mark)));
  return true;
}

}  // namespace

std::optional<DownloadName> parse_canvas_name(std::string_view name) {
  const std::vector<std::string> words = split(name, '_');
  if (auto quiz = parse_quiz_name(words)) return quiz;
  for (std::size_t id = 1; id + 1 < words.size(); ++id) {
    const bool anonymous = words[id - 1] == "anon" && (id == 1 || (id == 2 && words[0] == "LATE"));
    const auto file = canvas_file_after(words, id);
    if (!file || !(anonymous || is_digits(words[id]))) continue;
    Student student{.platform_id = words[id]};
    student.origin = anonymous ? Student::Origin::anonymous_canvas : Student::Origin::canvas;
    student.late = id > 1 && (anonymous || lower_case(words[id - 1]) == "late");
    student.name = anonymous ? "anon" : joined_words(words, 0, student.late ? id - 1 : id);
    student.id = student.name + "_" + student.platform_id;
    return DownloadName{student, *file};
  }
  return std::nullopt;
}

std::optional<DownloadName> parse_moodle_name(std::string_view name) {
  const std::vector<std::string> words = split(name, '_');
  for (std::size_t id = 1; id + 2 < words.size(); ++id) {
    if (!is_digits(words[id]) || words[id + 1] != "assignsubmission") continue;
    const Student student{.id = joined_words(words, 0, id + 1),
                          .name = joined_words(words, 0, id),
                          .origin = Student::Origin::moodle,
                          .platform_id = words[id]};
    return DownloadName{student, joined_words(words, id + 3, words.size())};
  }
  return std::nullopt;
}

std::string safe_student_id(std::string_view raw) {
  const std::string printable = terminal_safe_line(is_utf8(raw) ? raw : decode_text(raw));
  std::string id(utf8_prefix(printable, 200));
  std::replace_if(
      id.begin(), id.end(), [](char letter) { return letter == '\\' || letter == '\t'; }, '_');
  return id;
}

bool is_upload_of(std::string_view name, const std::string& wanted) {
  const auto plain = [](std::string_view text) {
    return std::filesystem::path(replace_all(lower_case(text), " ", "_"));
  };
  std::filesystem::path has = lower_case(name);
  const std::filesystem::path wants = plain(wanted);
  if (has.extension() == ".txt" && wants.extension() != ".txt") has = has.stem();
  std::string stem = has.stem();
  while (plain(stem) != wants.stem() && drop_repeat_mark(stem)) continue;
  return plain(stem) == wants.stem() && has.extension() == wants.extension();
}

bool is_backup(std::string_view name) {
  return name.ends_with('~') || name.ends_with('#') || name.ends_with(".bak") ||
         name.ends_with(".orig") || name.ends_with(".save");
}

bool may_be_source(std::string_view name) {
  constexpr std::string_view kEndings[] = {"", ".txt", ".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"};
  const std::filesystem::path lower = lower_case(name);
  return lower.native().find(".cu") != std::string::npos ||
         std::ranges::count(kEndings, lower.extension().native()) != 0;
}

std::optional<std::string> cell_of_file(std::string_view name,
                                        const std::vector<std::string>& ids) {
  std::string stem = lower_case(name);
  if (!stem.ends_with(".cu")) return std::nullopt;
  stem.resize(stem.size() - 3);
  do {
    if (std::find(ids.begin(), ids.end(), stem) != ids.end()) return stem;
  } while (drop_repeat_mark(stem));
  return std::nullopt;
}

}  // namespace workbook::classroom
