#include "classroom/submissions/answer_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/submissions/answer_layout.hpp"
#include "classroom/submissions/naming.hpp"
#include "course/answer_files.hpp"
#include "grading/source_tokens.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"
#include "toolchain/entry.hpp"

namespace workbook::classroom {
namespace {

using Candidates = std::vector<const HandedFile*>;

constexpr std::size_t kMostCandidates = 16, kMostSearched = 200, kUuidLength = 36;

AnswerFile with_remark(AnswerFile answer, const std::string& remark) {
  if (answer.state == AnswerFile::State::found)
    answer.misnamed = trim(remark + " " + answer.misnamed);
  return answer;
}

class AnswerChoice {
 public:
  AnswerChoice(const HandedFiles& handed, const Cell& cell,
               const std::vector<std::string>& all_cells)
      : handed_(handed),
        cell_(cell),
        all_cells_(all_cells),
        stub_(exists(cell.stub) ? read_text(cell.stub) : "") {
    for (const Cell& each : cell.gradable()) entries_.push_back(each.entry);
    for (const std::string& name : cell.files) {
      const std::vector<std::string> elsewhere = entries_of(stub_text(name));
      std::erase_if(entries_, [&](const std::string& entry) {
        return std::ranges::count(elsewhere, entry) != 0;
      });
    }
  }

  AnswerFile as_named(const std::string& name) const {
    const HandedFile* exact = handed_.at(split(name, '/'));
    Candidates found;
    for (const HandedFile& file : handed_.files) {
      if (exact != nullptr ? &file == exact : ("/" + file.shown()).ends_with("/" + name))
        found.push_back(&file);
    }
    if (found.empty()) return {};
    return with_remark(
        among(found, "have the name that the instructor chose"),
        fmt::format("The instructor chose {} as the answer.", found.front()->shown()));
  }

  AnswerFile by_itself() const {
    Candidates named, worked;
    for (const HandedFile& file : handed_.files) {
      if (cell_of_file(file.path.back(), all_cells_) == cell_.id && !is_model_beside_exercise(file))
        named.push_back(&file);
    }
    if (named.size() > kMostCandidates) return ambiguous_among("answer this cell", named);
    std::ranges::copy_if(named, std::back_inserter(worked),
                         [&](const HandedFile* file) { return holds_work(*file); });
    if (!worked.empty()) {
      AnswerFile answer = among(worked, "answer this cell");
      // Longer than any "-1" makes it.
      const bool has_uuid = worked.front()->path.back().size() > cell_.id.size() + kUuidLength;
      return has_uuid
                 ? with_remark(answer, taken_words(*worked.front(), cell_.id + ".cu", entries_))
                 : answer;
    }
    const Candidates definers = misnamed(entries_, stub_, nullptr);
    if (!definers.empty()) {
      return with_remark(among(definers, "define " + join(entries_, " or ")),
                         taken_words(*definers.front(), cell_.id + ".cu", entries_));
    }
    if (!named.empty()) return among(named, "answer this cell");
    const AnswerFile further_files_alone =
        cell_.files.empty() ? AnswerFile{} : starting_with(nullptr);
    return further_files_alone.file.empty() && further_files_alone.problem.empty()
               ? AnswerFile{}
               : further_files_alone;
  }

 private:
  std::string stub_text(const std::string& name) const {
    return read_text(answer_folder(cell_.stub) / name);
  }

  std::vector<std::string> entries_of(const std::string& text) const {
    std::vector<std::string> defined;
    for (const Cell& each : cell_.gradable()) {
      if (defines_function(text, each.entry)) defined.push_back(each.entry);
    }
    return defined;
  }

  static std::string taken_words(const HandedFile& file, const std::string& name,
                                 const std::vector<std::string>& entries) {
    return fmt::format("{} was graded as {}: it alone defines {}.", file.shown(), name,
                       join(entries, " or "));
  }

  /// A whole workbook holds the model answers too, but the student's is the one in exercises/.
  bool is_model_beside_exercise(const HandedFile& file) const {
    TreePath exercise = file.path;
    if (exercise.size() < 2 || exercise.end()[-2] != "solutions") return false;
    exercise.end()[-2] = "exercises";
    return handed_.at(exercise) != nullptr;
  }

  AnswerLayout with_headers(const HandedFile& file) const {
    AnswerLayout layout(handed_, cell_);
    layout.add(file, answer_name(cell_.id));
    layout.add_headers();
    return layout;
  }

  bool is_stub(const HandedFile& file, const std::string& stub) const {
    return source_tokens(handed_.text_of(file)) == source_tokens(stub);
  }

  /// A student may leave the stub as it is, or another file under its name, and work in a copy.
  bool holds_work(const HandedFile& file) const {
    if (!file.problem.empty()) return true;
    const AnswerLayout layout = with_headers(file);
    return !is_stub(file, stub_) &&
           (entries_.empty() || std::ranges::any_of(entries_, [&](const std::string& entry) {
              return layout.mentions(entry);
            }));
  }

  bool is_for_something_else(const HandedFile& file) const {
    const std::string name = replace_all(lower_case(file.path.back()), "_", "-");
    std::string longest;
    for (const std::string& id : all_cells_) {
      if (name.find(replace_all(id, "_", "-")) != std::string::npos && id.size() > longest.size())
        longest = id;
    }
    return (!longest.empty() && longest != cell_.id) || handed_.is_the_workbooks(file) ||
           std::ranges::any_of(cell_.files, [&](const std::string& further) {
             return is_upload_of(file.path.back(), std::filesystem::path(further).filename());
           });
  }

  /// The files, with their headers, that define any of the entries. One that another includes is
  /// left to that one, whose macros it may need.
  Candidates misnamed(const std::vector<std::string>& entries, const std::string& stub,
                      const AnswerLayout* taken) const {
    std::vector<std::pair<const HandedFile*, AnswerLayout>> definers;
    std::size_t searched = 0;
    for (const HandedFile& file : handed_.files) {
      if (!may_be_source(file.path.back()) || is_for_something_else(file) ||
          (taken != nullptr && taken->holds(file)))
        continue;
      if (++searched > kMostSearched) break;
      AnswerLayout layout = with_headers(file);
      const bool defines = std::ranges::any_of(
          entries, [&](const std::string& entry) { return layout.defines(entry); });
      if (defines && !is_stub(file, stub)) definers.emplace_back(&file, std::move(layout));
    }
    Candidates outermost;
    for (const auto& one : definers) {
      const bool included = std::ranges::any_of(definers, [&](const auto& other) {
        return other.second.holds(*one.first) && !one.second.holds(*other.first);
      });
      if (!included) outermost.push_back(one.first);
    }
    return outermost;
  }

  /// With a null `first`, the stub stands in.
  AnswerFile starting_with(const HandedFile* first) const {
    AnswerLayout layout(handed_, cell_);
    if (first != nullptr) layout.add(*first, answer_name(cell_.id));
    if (first == nullptr) layout.add_text(stub_, answer_name(cell_.id));
    std::vector<std::string> remarks;
    for (const std::string& name : cell_.files) {
      const std::string place = fmt::format("exercises/{}/{}", cell_.id, name),
                        stub = stub_text(name);
      const std::vector<std::string> entries = entries_of(stub);
      Candidates found =
          handed_.like(cell_.id + "/" + name, first != nullptr ? first->path : TreePath{});
      std::erase(found, first);
      const bool untouched = std::ranges::all_of(found, [&](const HandedFile* file) {
        return file->problem.empty() && is_stub(*file, stub);
      });
      if (untouched && std::ranges::any_of(entries, [&](const std::string& entry) {
            return layout.defines(entry);
          })) {
        layout.add_text("", place);  // The student has moved its work to another file.
        continue;
      }
      if (const Candidates others = untouched ? misnamed(entries, stub, &layout) : Candidates{};
          !others.empty()) {
        found = others;
        remarks.push_back(taken_words(*found.front(), name, entries));
      }
      if (!are_alike(handed_, found)) return ambiguous_among("could be " + name, found);
      if (!found.empty()) layout.add(*found.front(), place);
    }
    layout.add_headers();
    AnswerFile answer = layout.answer();
    if (answer.state == AnswerFile::State::found) answer.misnamed = join(remarks, " ");
    return answer;
  }

  AnswerFile among(const Candidates& files, const std::string& what) const {
    AnswerFile first = starting_with(files.front());
    for (const HandedFile* file : files) {
      if (!file->problem.empty()) return unreadable(*file);
      if (file != files.front() && starting_with(file).text_hash != first.text_hash)
        return ambiguous_among(what, files);
    }
    return first;
  }

  const HandedFiles& handed_;
  const Cell& cell_;
  const std::vector<std::string>& all_cells_;
  std::string stub_;
  std::vector<std::string> entries_;  ///< Those that belong in the first file.
};

}  // namespace

AnswerFile choose_answer(const HandedFiles& handed, const Cell& cell,
                         const std::vector<std::string>& all_cells) {
  return AnswerChoice(handed, cell, all_cells).by_itself();
}

AnswerFile named_answer(const HandedFiles& handed, const Cell& cell, const std::string& name) {
  return AnswerChoice(handed, cell, {}).as_named(replace_all(name, "\\", "/"));
}

}  // namespace workbook::classroom
