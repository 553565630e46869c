#include "classroom/marking/memory.hpp"

#include <algorithm>
#include <set>

#include "classroom/marking/instructor_table.hpp"
#include "storage/files.hpp"

namespace workbook::classroom {
namespace {

bool is_handed_in(const AnswerFile& answer) { return answer.state != AnswerFile::State::missing; }

const KeptWork* work_of(const KeptDownload& download, const std::string& student) {
  const auto found = download.students.find(student);
  return found == download.students.end() ? nullptr : &found->second;
}

/// A missing answer when there is no `work`.
KeptAnswer kept_answer(const KeptWork* work, const std::string& cell) {
  if (work == nullptr) return {};
  if (work->answers.contains(cell)) return work->answers.at(cell);
  return {{.state = AnswerFile::State::unreadable,
           .problem = "The download was not searched for this cell, and must be marked again."}};
}

void append_new(std::vector<std::string>& list, const std::string& item) {
  if (std::count(list.begin(), list.end(), item) == 0) list.push_back(item);
}

/// Late work may come by mail, in a folder that names a student of the platform's download.
const Student* same_person(const Student& student, const std::vector<Student>& known) {
  const bool is_folder = student.origin == Student::Origin::folder;
  const std::vector<std::string> fitting = students_fitting(student.id, known);
  const auto found = std::find_if(known.begin(), known.end(), [&](const Student& other) {
    if (is_folder) return fitting == std::vector{other.id};
    return other.origin == student.origin && other.platform_id == student.platform_id;
  });
  return found == known.end() ? nullptr : &*found;
}

void join_work(const KeptWork* first, const KeptWork* later, const Scheme& scheme,
               Download& download) {
  Submission submission;
  bool first_is_newer = false, first_is_used = false, has_new_work = false;
  for (const SchemeCell& cell : scheme.cells) {
    const AnswerFile original = kept_answer(first, cell.id).answer;
    const KeptAnswer added = kept_answer(later, cell.id);
    const bool superseded = is_handed_in(added.answer) && !original.text_hash.empty() &&
                            later->answers.contains(cell.id) &&
                            original.text_hash != added.replaces;
    const bool takes_added = first == nullptr || (is_handed_in(added.answer) && !superseded);
    submission.answers.push_back(takes_added ? added.answer : original);
    first_is_newer = first_is_newer || superseded;
    first_is_used = first_is_used || (!takes_added && is_handed_in(original));
    has_new_work = has_new_work || submission.answers.back().text_hash != original.text_hash;
  }
  const KeptWork* newest = later == nullptr || first_is_newer ? first : later;
  if (newest == nullptr) return;
  submission.student = newest->student;
  for (const KeptWork* work : {newest, newest == first ? later : first}) {
    if (work != nullptr) submission.files.push_back(work->files);
  }
  if (first != nullptr && first_is_used && first->student.late) submission.student.late = true;
  download.names[submission.student.id] = newest->names;
  if (has_new_work) download.added.insert(submission.student.id);
  download.submissions.push_back(std::move(submission));
}

}  // namespace

void Memory::replace_main(const std::filesystem::path& path, const Download& download,
                          const std::vector<Cell>& cells) {
  main = {.paths = {path}, .strays = download.strays};
  for (const auto& [student, answers, files] : download.submissions) {
    KeptWork& work =
        main.students[student.id] = {student, download.names.at(student.id), {}, files.front()};
    for (std::size_t i = 0; i < cells.size(); ++i) work.answers[cells[i].id] = {answers[i]};
  }
}

void Memory::add(const std::filesystem::path& path, const Download& download,
                 const std::vector<Cell>& cells) {
  append_new(added.paths, path);
  for (const std::string& stray : download.strays) append_new(added.strays, stray);
  std::map<std::string, KeptWork> earlier = added.students;
  earlier.insert(main.students.begin(), main.students.end());
  std::vector<Student> known;
  known.reserve(earlier.size());
  for (const auto& [id, work] : earlier) known.push_back(work.student);

  for (const auto& [student, answers, files] : download.submissions) {
    const Student* same = same_person(student, known);
    const std::string& id = same == nullptr ? student.id : same->id;
    KeptWork& work = added.students[id];
    const bool keeps_identity = same != nullptr && student.origin == Student::Origin::folder;
    work.student = keeps_identity ? *same : student;
    work.student.id = id;
    work.files = files.front();
    work.names = keeps_identity ? earlier[id].names : download.names.at(student.id);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const AnswerFile original = kept_answer(work_of(main, id), cells[i].id).answer;
      KeptAnswer& kept = work.answers[cells[i].id];
      const bool is_stub = answers[i].text_hash == text_hash_of(cells[i], cells[i].stub);
      const bool answers_it = is_handed_in(answers[i]) && !is_stub;
      if (answers_it || !(is_handed_in(kept.answer) || is_handed_in(original))) {
        kept = {answers[i], original.text_hash};
      }
    }
  }
}

Download Memory::whole_class(const Scheme& scheme) const {
  Download download{.strays = main.strays};
  for (const std::string& stray : added.strays) append_new(download.strays, stray);
  std::set<std::string> ids;
  for (const KeptDownload* each : {&main, &added}) {
    for (const auto& [id, work] : each->students) ids.insert(id);
  }
  for (const std::string& id : ids) {
    join_work(work_of(main, id), work_of(added, id), scheme, download);
  }
  return download;
}

KeptWork work_behind(const StudentMarks& marks) {
  KeptWork work{marks.student};
  for (const CellMark& mark : marks.cells) work.answers[mark.cell.id] = {mark.answer};
  return work;
}

}  // namespace workbook::classroom
