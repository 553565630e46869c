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
  AnswerChoice(const HandedFiles& handed, const Cell& cell, const CourseCells& course)
      : handed_(handed),
        cell_(cell),
        course_(course),
        stub_(exists(cell.stub) ? read_text(cell.stub) : "") {
    std::vector<std::string> elsewhere;
    for (const std::string& name : cell.files)
      std::ranges::copy(entries_of(stub_text(name)), std::back_inserter(elsewhere));
    for (const auto& link : cell.links)
      std::ranges::copy(entries_of(read_text(link)), std::back_inserter(elsewhere));
    for (const Cell& each : cell.gradable()) {
      if (std::ranges::count(elsewhere, each.entry) == 0) entries_.push_back(each.entry);
    }
    // Such as the functions that an instructor's main calls.
    if (entries_.empty()) entries_ = defined_functions(stub_);
  }

  AnswerFile as_named(const std::string& name) const {
    const HandedFile* exact = handed_.at(split(name, '/'));
    Candidates found;
    for (const HandedFile& file : handed_.files) {
      if (exact != nullptr ? &file == exact : ("/" + file.shown()).ends_with("/" + name))
        found.push_back(&file);
    }
    if (found.empty()) return {};
    if (!are_alike(handed_, found))
      return ambiguous_among("have the name that the instructor chose", found);
    const HandedFile& chosen = *found.front();
    const AnswerLayout layout = with_headers(chosen);
    const bool is_first =
        !is_further(chosen) && std::ranges::any_of(entries_, [&](const std::string& entry) {
          return layout.defines(entry);
        });
    AnswerFile answer = is_first
                            ? AnswerFile{}
                            : AnswerChoice(without_rivals_of(chosen), cell_, course_).by_itself();
    if (answer.state != AnswerFile::State::found ||
        std::ranges::count(answer.hashes(), chosen.hash) == 0)
      answer = starting_with(&chosen);
    return with_remark(answer, fmt::format("The instructor chose {}.", chosen.shown()));
  }

  AnswerFile by_itself() const {
    Candidates named, worked, models;
    for (const HandedFile& file : handed_.files) {
      if (cell_of_file(file.path.back(), course_.ids) == cell_.id)
        (handed_.is_the_workbooks(file) ? models : named).push_back(&file);
    }
    if (named.size() > kMostCandidates) return ambiguous_among("answer this cell", named);
    std::ranges::copy_if(named, std::back_inserter(worked),
                         [&](const HandedFile* file) { return holds_work(*file); });
    const Candidates definers = misnamed(entries_, stub_, nullptr);
    if (!worked.empty()) return well_named(worked, definers);
    if (!definers.empty()) {
      return with_remark(among(definers, "define " + join(entries_, " or ")),
                         taken_words(*definers.front(), cell_.id + ".cu", entries_));
    }
    if (!named.empty()) return among(named, "answer this cell");
    AnswerFile further_files_alone = cell_.files.empty() ? AnswerFile{} : starting_with(nullptr);
    if (!further_files_alone.file.empty() || !further_files_alone.problem.empty())
      return further_files_alone;
    if (models.empty()) return {};
    return {.state = AnswerFile::State::ambiguous,
            .problem = fmt::format("Only {} answers this cell, and may be the course's own.",
                                   models.front()->shown())};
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

  AnswerFile well_named(const Candidates& named, const Candidates& definers) const {
    AnswerFile answer = among(named, "answer this cell");
    const std::vector<std::string> taken = answer.hashes();
    std::vector<std::string> rivals;
    for (const HandedFile* file : definers) {
      if (std::ranges::count(taken, file->hash) == 0 && rivals.size() < kMostCandidates)
        rivals.push_back(file->shown());
    }
    if (!taken.empty() && !rivals.empty())
      answer.passed_over = fmt::format("{} was graded, and {} is also in {}.", answer.file,
                                       join(entries_, " or "), join(rivals, ", "));
    // Longer than any "-1" makes it.
    const bool has_uuid = named.front()->path.back().size() > cell_.id.size() + kUuidLength;
    return has_uuid ? with_remark(answer, taken_words(*named.front(), cell_.id + ".cu", entries_))
                    : answer;
  }

  /// Without the other files that could take the place of this header or further file.
  HandedFiles without_rivals_of(const HandedFile& chosen) const {
    const std::vector<std::string> entries = entries_of(handed_.text_of(chosen));
    HandedFiles rest = handed_;
    std::erase_if(rest.files, [&](const HandedFile& other) {
      const std::string &ours = chosen.path.back(), &theirs = other.path.back();
      const bool is_namesake =
          is_upload_of(theirs, ours) || is_upload_of(ours, theirs) ||
          std::ranges::any_of(cell_.files, [&](const std::filesystem::path& further) {
            return is_upload_of(ours, further.filename()) &&
                   is_upload_of(theirs, further.filename());
          });
      return other.path != chosen.path &&
             (is_namesake || (!entries.empty() && entries_of(handed_.text_of(other)) == entries));
    });
    return rest;
  }

  bool is_further(const HandedFile& file) const {
    return std::ranges::any_of(cell_.files, [&](const std::filesystem::path& further) {
      return is_upload_of(file.path.back(), further.filename());
    });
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

  /// Many cells share an entry's name, so a file that is named for another is that one's. But one
  /// file may answer two different cells of a marking.
  bool is_for_something_else(const HandedFile& file) const {
    if (handed_.is_the_workbooks(file) || is_further(file)) return true;
    const std::string name = replace_all(lower_case(file.path.back()), "_", "-");
    std::string longest;
    for (const std::string& id : course_.ids) {
      if (name.find(replace_all(id, "_", "-")) != std::string::npos && id.size() > longest.size())
        longest = id;
    }
    if (longest.empty() || longest == cell_.id) return false;
    const auto other = std::ranges::find(course_.marked, longest, &Cell::id);
    const bool is_exercise = file.path.size() > 1 && file.path.end()[-2] == "exercises";
    return other == course_.marked.end() || is_exercise ||
           std::ranges::any_of(other->gradable(), [&](const Cell& each) {
             return std::ranges::count(entries_, each.entry) != 0;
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
    const auto is_a_backup = [](const HandedFile* file) { return is_backup(file->path.back()); };
    if (!std::ranges::all_of(outermost, is_a_backup)) std::erase_if(outermost, is_a_backup);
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
      const auto like = [&](bool stubs_too) {
        return handed_.like(cell_.id + "/" + name, first != nullptr ? first->path : TreePath{},
                            [&](const HandedFile& file) {
                              return &file == first ||
                                     (!stubs_too && file.problem.empty() && is_stub(file, stub));
                            });
      };
      Candidates found = like(false);
      const bool untouched = found.empty();
      if (untouched) found = like(true);
      if (untouched && !found.empty()) found.resize(1);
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
  const CourseCells& course_;
  std::string stub_;
  std::vector<std::string> entries_;  ///< Those that belong in the first file.
};

}  // namespace

AnswerFile choose_answer(const HandedFiles& handed, const Cell& cell, const CourseCells& course) {
  return AnswerChoice(handed, cell, course).by_itself();
}

AnswerFile named_answer(const HandedFiles& handed, const Cell& cell, const CourseCells& course,
                        const std::string& name) {
  return AnswerChoice(handed, cell, course).as_named(replace_all(name, "\\", "/"));
}

}  // namespace workbook::classroom
