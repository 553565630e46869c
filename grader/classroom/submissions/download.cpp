#include "classroom/submissions/download.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "classroom/submissions/archive.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::classroom {
namespace {

/// Of a download that is a compressed tar, which is unpacked from end to end.
constexpr std::uint64_t kLargestDownload = std::uint64_t{8} << 30;

bool is_folder(const TreeEntry& entry) {
  return entry.kind == TreeEntry::Kind::folder || entry.kind == TreeEntry::Kind::unreadable_folder;
}

/// Whether the entry's `level`th name is a file's.
bool is_file_at(const TreeEntry& entry, std::size_t level) {
  return entry.path.size() == level + 1 && !is_folder(entry);
}

std::optional<DownloadName> platform_name(const TreeEntry& entry, std::size_t level) {
  const std::string& name = entry.path[level];
  if (auto moodle = parse_moodle_name(name)) return moodle;
  return is_file_at(entry, level) ? parse_canvas_name(name) : std::nullopt;
}

std::optional<DownloadName> owner_of(const TreeEntry& entry, std::size_t level) {
  if (auto named = platform_name(entry, level)) return named;
  const std::string& name = entry.path[level];
  if (!is_file_at(entry, level)) return DownloadName{{.id = name, .name = name}};
  const std::size_t suffix = archive_suffix_length(name);
  if (suffix == 0) return std::nullopt;
  const std::string stem = name.substr(0, name.size() - suffix);
  return DownloadName{{.id = stem, .name = stem}, name};
}

/// Whether one folder holds the whole class, as when a download is unpacked or a folder is zipped.
bool is_wrapped(const std::filesystem::path& root) {
  std::set<std::string> tops;
  bool platform_names = false, one_students_work = false;
  std::uint64_t unpacked = 0;
  const auto look = [&](const TreeEntry& entry) {
    unpacked += std::min(entry.cost_to_pass, kLargestDownload);
    if (unpacked >= kLargestDownload) throw Error("it unpacks to more than the limit of 8 GB");
    if (is_junk(entry.path) || !owner_of(entry, 0)) return;
    tops.insert(entry.path[0]);
    if (entry.path.size() < 2 || platform_name(entry, 0)) {
      one_students_work = one_students_work || platform_name(entry, 0);
    } else if (platform_name(entry, 1)) {
      platform_names = true;
    } else if (entry.path[1] == "exercises" || lower_case(entry.path[1]).ends_with(".cu")) {
      one_students_work = true;
    }
  };
  visit_tree(root, TopLinks::followed, look);
  return tops.size() == 1 && !one_students_work && (platform_names || !is_directory(root));
}

/// Names that differ only in what an id cannot hold are told apart by a number.
void give_safe_ids(Download& download) {
  std::vector<Submission>& submissions = download.submissions;
  std::set<std::string> taken;
  for (const Submission& submission : submissions) taken.insert(submission.student.id);
  for (Submission& submission : submissions) {
    Student& student = submission.student;
    student.name = safe_student_id(student.name);
    student.platform_id = safe_student_id(student.platform_id);
    const std::string safe = safe_student_id(student.id);
    if (safe == student.id) continue;
    auto names = download.names.extract(student.id);
    student.id = safe;
    for (int number = 2; !taken.insert(student.id).second; ++number) {
      student.id = fmt::format("{}~{}", safe, number);
    }
    names.key() = student.id;
    download.names.insert(std::move(names));
  }
  std::sort(submissions.begin(), submissions.end(),
            [](const Submission& a, const Submission& b) { return a.student.id < b.student.id; });
}

}  // namespace

Download read_download(const std::filesystem::path& root, const AnswerSearch& search) {
  const std::size_t level = is_wrapped(root) ? 1 : 0;
  Download download;
  std::map<std::string, std::pair<Student, AnswerFinder>> by_id;
  const auto sort_out = [&](const TreeEntry& entry) {
    if (entry.path.size() <= level || is_junk(entry.path)) return;
    const auto owner = owner_of(entry, level);
    if (!owner) {
      if (!lower_case(entry.path.back()).ends_with(".cu")) return;
      download.strays.push_back(terminal_safe_line(entry.path.back()));
      return;
    }
    TreePath within(entry.path.begin() + level + 1, entry.path.end());
    if (!owner->file.empty()) within.insert(within.begin(), owner->file);
    auto& [student, finder] =
        by_id.try_emplace(owner->student.id, owner->student, AnswerFinder(search)).first->second;
    student.late = student.late || owner->student.late;
    std::vector<std::string>& names = download.names[student.id];
    if (!owner->file.empty() && student.origin != Student::Origin::folder && !owner->of_quiz) {
      names.push_back(entry.path[level]);
    }
    finder.add(entry, within);
  };
  visit_tree(root, TopLinks::followed, sort_out);
  if (by_id.empty()) {
    throw Error(fmt::format(
        "{} holds no submissions: give a folder of students' folders, or a Canvas or Moodle "
        "download",
        root.string()));
  }

  for (const auto& [id, handed] : by_id) {
    download.submissions.push_back(
        {handed.first, handed.second.answers(), {handed.second.own_files()}});
  }
  give_safe_ids(download);
  return download;
}

}  // namespace workbook::classroom
