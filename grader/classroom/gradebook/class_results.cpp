#include "classroom/gradebook/class_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

struct AttentionWords {
  AttentionItem::Kind kind;
  std::string_view name, heading;
};

const AttentionWords& words_for(AttentionItem::Kind kind) {
  using enum AttentionItem::Kind;
  static constexpr AttentionWords kAll[] = {
      {machine_failure, "machine-failure", "Blank: the machine or the course failed"},
      {unsupported, "unsupported", "Blank: the simulator cannot run it"},
      {ambiguous, "ambiguous", "Blank: several files could be the answer"},
      {late_unknown, "late-unknown", "Blank: the late penalty is not known"},
      {not_downloaded, "not-downloaded", "Blank: handed in, but not in the download"},
      {by_hand, "by-hand", "Blank: still to mark by hand"},
      {unreadable, "unreadable", "Blank: the file cannot be read"},
      {needs_gpu, "needs-gpu", "Blank: points for time need `mark --device gpu`"},
      {none_compiles, "none-compiles", "Warning: nobody's answer compiles"},
      {incomplete, "incomplete", "Needs a header or a function that is not there"},
      {passed_over, "passed-over", "Lost points, and another file may be the answer"},
      {misnamed, "misnamed", "Graded under another name"},
      {gradebook, "gradebook", "To check in the gradebook"},
      {stray, "stray", "Files that belong to no student"},
      {model_answer, "model-answer", "Identical to the model answer"},
      {identical, "identical", "Identical to another student's file"},
      {missing, "missing", "No file, so no points"},
      {absent, "absent", "Absent"},
      {late, "late", "Handed in late"},
      {untimed, "untimed", "Taken to be on time"},
      {excused, "excused", "Excused"},
  };
  const auto* found = std::find_if(std::begin(kAll), std::end(kAll),
                                   [&](const AttentionWords& words) { return words.kind == kind; });
  if (found == std::end(kAll)) throw std::logic_error("a kind of attention has no words");
  return *found;
}

constexpr std::size_t kMostNamedAlike = 5;

std::optional<std::pair<AttentionItem::Kind, std::string>> trouble_with(const CellMark& mark) {
  if (mark.overridden.given) return std::nullopt;
  if (!mark.failure.empty()) return {{AttentionItem::Kind::machine_failure, mark.failure}};
  if (!mark.unsupported.empty()) return {{AttentionItem::Kind::unsupported, mark.unsupported}};
  if (mark.waits_for_gpu)
    return {{AttentionItem::Kind::needs_gpu,
             fmt::format("The other parts earn {}.{}", mark_text(mark.graded_points),
                         mark.why_untimed.empty() ? "" : " Not timed: " + mark.why_untimed)}};
  if (!mark.incomplete.empty()) return {{AttentionItem::Kind::incomplete, mark.incomplete}};
  switch (mark.answer.state) {
    case AnswerFile::State::missing:
      return {{AttentionItem::Kind::missing, mark.answer.problem}};
    case AnswerFile::State::ambiguous:
      return {{AttentionItem::Kind::ambiguous, mark.answer.problem}};
    case AnswerFile::State::unreadable:
      return {{AttentionItem::Kind::unreadable, mark.answer.problem}};
    default:
      return std::nullopt;
  }
}

std::string others_in(const std::vector<std::string>& group, const std::string& student) {
  std::vector<std::string> named;
  for (std::size_t i = 0; i < group.size() && named.size() < kMostNamedAlike; ++i) {
    if (group[i] != student) named.push_back(group[i]);
  }
  const std::size_t more = group.size() - 1 - named.size();
  return join(named, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

void add_likenesses(const ClassResults& results, std::size_t index,
                    std::vector<AttentionItem>& attention) {
  const SchemeCell& cell = results.scheme.cells[index];
  std::map<std::string, std::vector<std::string>> by_text;
  for (const StudentMarks& marks : results.students) {
    const CellMark& mark = marks.cells[index];
    const bool is_stub = mark.verdict == Verdict::not_started && mark.failure.empty();
    if (!is_stub) by_text[mark.answer.text_hash].push_back(marks.student.id);
  }
  for (const auto& [text, group] : by_text) {
    for (const std::string& student : group) {
      if (text == cell.model_text_hash) {
        attention.push_back({AttentionItem::Kind::model_answer, student, cell.id,
                             fmt::format("The same as solutions/{}.cu.", cell.id)});
      }
      if (group.size() == 1) continue;
      attention.push_back({AttentionItem::Kind::identical, student, cell.id,
                           fmt::format("The same as that of {}.", others_in(group, student))});
    }
  }
}

bool none_compiles(const ClassResults& results, std::size_t cell) {
  bool any_failed = false;
  for (const StudentMarks& marks : results.students) {
    const Verdict verdict = marks.cells[cell].verdict;
    if (verdict != Verdict::compile_error && verdict != Verdict::not_started) return false;
    any_failed = any_failed || verdict == Verdict::compile_error;
  }
  return any_failed;
}

}  // namespace

std::string_view name_of(AttentionItem::Kind kind) { return words_for(kind).name; }

std::string_view heading_of(AttentionItem::Kind kind) { return words_for(kind).heading; }

std::size_t ClassResults::blank_totals() const {
  return std::count_if(students.begin(), students.end(), [](const StudentMarks& marks) {
    return !marks.total() && !marks.is_excused();
  });
}

std::vector<AttentionItem> ClassResults::attention_of(AttentionItem::Kind kind) const {
  std::vector<AttentionItem> chosen;
  std::copy_if(attention.begin(), attention.end(), std::back_inserter(chosen),
               [&](const AttentionItem& item) { return item.kind == kind; });
  return chosen;
}

std::vector<AttentionItem::Kind> ClassResults::attention_kinds() const {
  std::vector<AttentionItem::Kind> kinds;
  for (const AttentionItem& item : attention) {
    if (kinds.empty() || kinds.back() != item.kind) kinds.push_back(item.kind);
  }
  return kinds;
}

std::vector<AttentionItem> attention_items(const ClassResults& results,
                                           const std::vector<std::string>& strays) {
  std::vector<AttentionItem> attention;
  for (const StudentMarks& marks : results.students) {
    const Student& student = marks.student;
    for (const CellMark& mark : marks.cells) {
      if (!mark.answer.misnamed.empty())
        attention.push_back(
            {AttentionItem::Kind::misnamed, student.id, mark.cell.id, mark.answer.misnamed});
      if (!mark.answer.passed_over.empty() && mark.verdict != Verdict::pass &&
          !mark.overridden.given)
        attention.push_back(
            {AttentionItem::Kind::passed_over, student.id, mark.cell.id, mark.answer.passed_over});
      const auto trouble = trouble_with(mark);
      if (!trouble) continue;
      const bool is_explained = marks.is_absent() || marks.is_excused();
      if (trouble->first == AttentionItem::Kind::missing && is_explained) continue;
      attention.push_back({trouble->first, student.id, mark.cell.id, trouble->second});
    }
    if (student.origin == Student::Origin::anonymous_canvas) {
      attention.push_back({AttentionItem::Kind::gradebook, student.id, "",
                           "Canvas imports no marks for anonymous students."});
    }
  }
  for (std::size_t i = 0; i < results.scheme.cells.size(); ++i) {
    add_likenesses(results, i, attention);
    if (!none_compiles(results, i)) continue;
    attention.push_back({AttentionItem::Kind::none_compiles, "", results.scheme.cells[i].id,
                         "Check the entry's signature, the course's headers and the compiler "
                         "before you return these marks."});
  }
  for (const std::string& file : strays)
    attention.push_back({AttentionItem::Kind::stray, "", "", file});
  return attention;
}

}  // namespace workbook::classroom
