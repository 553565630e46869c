#include "classroom/marking/overrides.hpp"

#include <fmt/core.h>

#include "classroom/marking/instructor_table.hpp"
#include "classroom/submissions/answer_choice.hpp"
#include "report/points.hpp"
#include "storage/error.hpp"
#include "text/csv.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

const SchemeCell& cell_named(const std::string& typed, const Scheme& scheme) {
  std::vector<std::string> all;
  std::vector<const SchemeCell*> matches;
  const std::string lower = lower_case(typed);
  for (const SchemeCell& cell : scheme.cells) {
    if (cell.id == lower) return cell;
    all.push_back(cell.id);
    if (cell.id.starts_with(lower + "-")) matches.push_back(&cell);
  }
  for (const Column& column : scheme.columns) {
    for (const HandPart& part : column.by_hand) {
      if (part.name != lower) continue;
      throw Error(fmt::format("{} is marked by hand: give its points in adjustments.csv", lower));
    }
  }
  if (matches.size() == 1) return *matches.front();
  throw Error(
      fmt::format("\"{}\" is not a cell of this marking{}", typed, nearest_words(typed, all)));
}

double points_in(const std::string& typed, const SchemeCell& cell) {
  const std::optional<double> points = csv_number(typed);
  if (!points || *points < 0 || *points > cell.max_points) {
    throw Error(fmt::format("points for {} are a number from 0 to {}, not \"{}\"", cell.id,
                            report::points_text(cell.max_points), typed));
  }
  return report::rounded_points(*points + 0.0);
}

void add_override(const std::filesystem::path& table, const FieldByName& field,
                  const std::vector<Student>& students, const Scheme& scheme,
                  Overrides& overrides) {
  const std::string student = student_named(field("student"), students);
  const SchemeCell& cell = cell_named(field("cell"), scheme);
  if (const std::string name = field("file"); !name.empty()) {
    if (overrides.files[student]
            .try_emplace(cell.id, Overrides::ChosenFile{name, table})
            .first->second.name != name)
      throw Error(fmt::format("another row names another file of {} for {}", student, cell.id));
    if (field("points").empty()) return;
  }
  const Override given{true, points_in(field("points"), cell), field("reason")};
  if (overrides.points[student].try_emplace(cell.id, given).first->second.points != given.points) {
    throw Error(fmt::format("another row gives {} other points for {}", student, cell.id));
  }
}

}  // namespace

void read_overrides(const std::filesystem::path& file, const std::vector<Student>& students,
                    const Scheme& scheme, Overrides& overrides) {
  read_instructor_table(file, {"student", "cell", "points"}, [&](const FieldByName& field) {
    add_override(file, field, students, scheme, overrides);
  });
}

void take_chosen_files(const Overrides& overrides, const AnswerSearch& search,
                       std::vector<Submission>& submissions) {
  const std::span<const Cell> cells = search.cells.marked;
  for (Submission& submission : submissions) {
    const auto own = overrides.files.find(submission.student.id);
    for (std::size_t i = 0; own != overrides.files.end() && i < cells.size(); ++i) {
      if (!own->second.contains(cells[i].id)) continue;
      const Overrides::ChosenFile& chosen = own->second.at(cells[i].id);
      AnswerFile answer;
      std::vector<std::string> known;
      for (const std::vector<HandedFile>& files : submission.files) {
        if (answer.state == AnswerFile::State::missing)
          answer = named_answer({files, search.sources}, cells[i], search.cells, chosen.name);
        for (const HandedFile& file : files) known.push_back(file.shown());
      }
      if (answer.state == AnswerFile::State::missing) {
        throw Error(fmt::format("{}: {} handed in no file \"{}\"{}", chosen.table.string(),
                                submission.student.id, chosen.name,
                                known.empty() ? ", or the download must be named again"
                                              : nearest_words(chosen.name, known)));
      }
      submission.answers[i] = std::move(answer);
    }
  }
}

}  // namespace workbook::classroom
