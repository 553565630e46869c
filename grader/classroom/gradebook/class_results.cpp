#include "classroom/gradebook/class_results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

/// In the order of Matter::Kind.
constexpr std::pair<std::string_view, std::string_view> kMatterWords[] = {
    {"machine-failure", "Blank: the machine failed"},
    {"unsupported", "Blank: the simulator cannot run it"},
    {"ambiguous", "Blank: several files could be the answer"},
    {"unreadable", "Blank: the file cannot be read"},
    {"gradebook", "Not matched in the gradebook"},
    {"stray", "Files that belong to no student"},
    {"model-answer", "Identical to the model answer"},
    {"identical", "Identical to another student's file"},
    {"missing", "No file, so no points"},
    {"late", "Handed in late"},
};

constexpr std::size_t kMostNamedAlike = 5;

std::optional<std::pair<Matter::Kind, std::string>> trouble_with(const CellMark& mark) {
  if (mark.overridden.given) return std::nullopt;
  if (!mark.failure.empty()) return {{Matter::Kind::machine_failure, mark.failure}};
  if (!mark.unsupported.empty()) return {{Matter::Kind::unsupported, mark.unsupported}};
  switch (mark.answer.state) {
    case Answer::State::missing:
      return {{Matter::Kind::missing, mark.answer.problem}};
    case Answer::State::ambiguous:
      return {{Matter::Kind::ambiguous, mark.answer.problem}};
    case Answer::State::unreadable:
      return {{Matter::Kind::unreadable, mark.answer.problem}};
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

void add_likenesses(const ClassResults& results, std::size_t index, std::vector<Matter>& matters) {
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
        matters.push_back({Matter::Kind::model_answer, student, cell.id,
                           fmt::format("The same as solutions/{}.cu.", cell.id)});
      }
      if (group.size() == 1) continue;
      matters.push_back({Matter::Kind::identical, student, cell.id,
                         fmt::format("The same as that of {}.", others_in(group, student))});
    }
  }
}

}  // namespace

std::string_view name_of(Matter::Kind kind) { return kMatterWords[static_cast<int>(kind)].first; }

std::string_view heading_of(Matter::Kind kind) {
  return kMatterWords[static_cast<int>(kind)].second;
}

std::vector<Matter> ClassResults::matters_of(Matter::Kind kind) const {
  std::vector<Matter> chosen;
  std::copy_if(matters.begin(), matters.end(), std::back_inserter(chosen),
               [&](const Matter& matter) { return matter.kind == kind; });
  return chosen;
}

std::vector<Matter::Kind> ClassResults::matter_kinds() const {
  std::vector<Matter::Kind> kinds;
  for (const Matter& matter : matters) {
    if (kinds.empty() || kinds.back() != matter.kind) kinds.push_back(matter.kind);
  }
  return kinds;
}

std::vector<Matter> matters_in(const ClassResults& results,
                               const std::vector<std::string>& strays) {
  std::vector<Matter> matters;
  for (const StudentMarks& marks : results.students) {
    const Student& student = marks.student;
    for (const CellMark& mark : marks.cells) {
      if (const auto trouble = trouble_with(mark)) {
        matters.push_back({trouble->first, student.id, mark.cell.id, trouble->second});
      }
    }
    if (student.late) matters.push_back({Matter::Kind::late, student.id, "", "Canvas says so."});
    if (student.origin == Student::Origin::anonymous_canvas) {
      matters.push_back({Matter::Kind::gradebook, student.id, "",
                         "Canvas imports no marks for anonymous students."});
    }
  }
  for (std::size_t i = 0; i < results.scheme.cells.size(); ++i) add_likenesses(results, i, matters);
  for (const std::string& file : strays) matters.push_back({Matter::Kind::stray, "", "", file});
  return matters;
}

}  // namespace workbook::classroom
