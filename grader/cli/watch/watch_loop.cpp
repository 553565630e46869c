#include "cli/watch/watch_loop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/invocation.hpp"
#include "cli/list_text.hpp"
#include "cli/study_text.hpp"
#include "course/answer_files.hpp"
#include "grading/grade.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/markdown.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/installation.hpp"
#include "teaching/stub_history.hpp"

namespace workbook::cli {
namespace {

constexpr std::chrono::milliseconds kPollInterval{80};
constexpr unsigned kPollsForCourse = 8;
constexpr char kEndOfInput = '\x04';

std::string keys_text(bool on_result, const Style& style) {
  const std::pair<const char*, const char*> keys[] = {
      {"h", "hint"}, {"l", "lesson"},   {"c", "cell list"},
      {"n", "next"}, {"p", "previous"}, {"r", on_result ? "recheck" : "return"},
      {"q", "quit"}};
  std::string text;
  for (const auto& [key, action] : keys) {
    text +=
        fmt::format("{}{} {}", text.empty() ? "" : "   ", style.paint(Colour::accent, key), action);
  }
  return text;
}

std::string problem_text(const std::string& problem, const Style& style) {
  return paragraph(problem, style, 0, Colour::warning) + "\n" +
         paragraph("Still watching: this goes when the files are back in order.", style);
}

/// Whether a file of the cell's answer is one of them, and still exists.
bool is_answer_among(const CellRef& cell, const std::vector<std::filesystem::path>& saved) {
  const std::string folder = answer_folder(cell.exercise).string() + "/";
  return std::ranges::any_of(saved, [&](const std::filesystem::path& file) {
    std::error_code gone;
    return (file.native() == cell.exercise.native() || file.native().starts_with(folder)) &&
           exists(file, gone);
  });
}

bool holds_work(const CellRef& cell) try {
  return !is_untouched(load_cell(cell), cell.exercise);
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace

WatchLoop::WatchLoop(Study& study, const Cell& first, std::vector<std::string> check_words)
    : study_(study),
      check_words_(std::move(check_words)),
      screen_(keyboard_.full_screen()),
      moves_on_(study.progress.standing(first) != Standing::passed) {
  turn_to(first);
}

int WatchLoop::run() {
  draw();
  while (true) {
    const auto events = keyboard_.wait(kPollInterval, check_ ? check_->ended_descriptor() : -1);
    come_home();
    follow_width();
    for (const Event& event : events) {
      if (event.kind == Event::Kind::stop) return 128 + event.signal;
      if (event.key == 'q' || event.key == kEndOfInput) return kExitPassed;
      if (event.kind == Event::Kind::key) {
        press(event.key);
      } else if (event.kind != Event::Kind::redraw) {
        screen_.scroll(event.kind);
      }
      draw();
    }
    follow_saves();
    if (check_ && check_->ended()) finish_check();
  }
}

void WatchLoop::come_home() const {
  for (std::filesystem::path folder = home_; folder.has_relative_path();
       folder = folder.parent_path()) {
    std::error_code gone;
    current_path(folder, gone);
    if (!gone) return;
  }
}

void WatchLoop::reload() {
  problem_.clear();
  try {
    study_.reopen();
    for (const std::filesystem::path& file : follow_stubs(study_.course)) saves_.overlook(file);
    const auto found = std::ranges::find(study_.cells, cell_.id, &CellRef::id);
    if (found == study_.cells.end()) throw Error(cell_.id + " is not in the course now");
    cell_ = load_cell(*found);
    basis_ = basis_of(cell_);
  } catch (const std::runtime_error& error) {
    problem_ = error.what();
    check_.reset();
    checked_ = {};
  }
  passed_ = study_.count_passed();

  std::vector<std::filesystem::path> near = basis_.files(cell_), all;
  near.insert(near.end(), {cell_.exercise.parent_path(), cell_.folder});
  saves_.watch(std::move(near));
  for (const CellRef& cell : study_.cells) {
    for (std::filesystem::path& file : study_.progress.of(cell.id).basis.included(cell))
      all.push_back(std::move(file));
  }
  all.push_back(study_.course.root / "cells");
  course_changes_.watch(std::move(all));
}

bool WatchLoop::needs_check() const {
  return problem_.empty() && basis_ != checked_ && (!checked_.source_hash.empty() || is_started());
}

bool WatchLoop::is_started() const try {
  return study_.progress.standing(cell_) != Standing::not_started;
} catch (const std::runtime_error&) {  // A file went while it was read.
  return false;
}

void WatchLoop::turn_to(const CellRef& cell) {
  cell_ = Cell{cell};
  check_.reset();
  basis_ = checked_ = {};
  result_.clear();
  just_passed_.clear();
  reload();
  open(Page::result);
  if (needs_check()) start_check();
}

void WatchLoop::start_check() {
  if (!problem_.empty()) return;
  const Style style = style_of(stdout);
  ProcessRequest request{
      .arguments = {running_program(), "check", cell_.id, "--brief"},
      .environment = {{"CLICOLOR_FORCE", style.colour || style.unicode ? "1" : ""},
                      {"COLUMNS", std::to_string(style.width)},
                      {"TMPDIR", scratch_.path()},
                      {"WORKBOOK_COURSE", study_.course.root},
                      {"WORKBOOK_INVOKED_AS", program_word()}},
      .merge_streams = true};
  request.arguments.insert(request.arguments.end(), check_words_.begin(), check_words_.end());
  check_.reset();
  check_.emplace(request);
  checked_ = basis_;
}

void WatchLoop::finish_check() {
  const ProcessResult outcome = check_->wait();
  check_.reset();
  result_ = outcome.output;
  if (outcome.signal != 0)
    result_ += fmt::format("The check was ended by signal {}.\n", outcome.signal);
  // It may have met the course half changed, so the next change is worth another try.
  if (outcome.exit_status == kExitError) checked_.cell = {};
  reload();
  const bool passed = problem_.empty() && outcome.exit_status == kExitPassed &&
                      study_.progress.passed_as_it_is(cell_);
  if (const auto next = passed && moves_on_ ? study_.unfinished_after(cell_.id) : std::nullopt) {
    turn_to(*next);
    just_passed_ = outcome.output;
  }
  if (page_ == Page::result) screen_.scroll_to_top();
  if (page_ == Page::list) open(Page::list);
  draw();
}

const CellRef* WatchLoop::other_cell_among(const std::vector<std::filesystem::path>& saved) const {
  std::vector<const CellRef*> cells;
  for (const CellRef& cell : study_.cells) {
    if (is_answer_among(cell, saved)) cells.push_back(&cell);
  }
  // Many at once are a change of branch. Only if one alone holds work is the student there.
  if (cells.size() > 1)
    std::erase_if(cells, [](const CellRef* cell) { return !holds_work(*cell); });
  return cells.size() == 1 && cells[0]->id != cell_.id ? cells[0] : nullptr;
}

void WatchLoop::follow_saves() {
  const std::vector<std::filesystem::path> saved = saves_.poll();
  const bool course_changed =
      ++polls_ % kPollsForCourse == 0 && (!course_changes_.poll().empty() || !problem_.empty());
  if (saved.empty() && !course_changed) return;
  const std::string problem_before = problem_;
  reload();
  if (saved.empty() && !problem_.empty() && problem_ == problem_before) return;
  const CellRef* other = other_cell_among(saved);
  // Another cell's file that this answer includes is this one's too.
  const bool is_ours = needs_check() && basis_.headers != checked_.headers;
  if (other != nullptr && !is_ours) turn_to(*other);
  const bool was_saved = is_answer_among(cell_, saved);
  if (problem_.empty() && (was_saved || needs_check())) {
    moves_on_ = moves_on_ || was_saved || basis_.headers != checked_.headers;
    just_passed_.clear();
    if (!keyboard_.full_screen()) result_.clear();
    open(Page::result);
    start_check();
  }
  if (page_ == Page::list) open(Page::list);
  draw();
}

/// What was laid out for another width is made again.
void WatchLoop::follow_width() {
  const int width = style_of(stdout).width;
  if (std::exchange(width_, width) == width) return;
  if (check_ || !result_.empty()) start_check();
  if (page_ == Page::list) open(Page::list);
}

void WatchLoop::open(Page page) {
  if (std::exchange(page_, page) != page) screen_.scroll_to_top();
  if (page != Page::list) return;
  const Style style = style_of(stdout);
  try {
    list_ = list_text(study_, {.kind = ListView::Kind::all, .current = cell_.id}, style);
  } catch (const std::runtime_error& error) {
    list_ = problem_text(error.what(), style);
  }
  screen_.scroll_to_line_with(">");
}

void WatchLoop::step(int direction) {
  const auto& cells = study_.cells;
  if (cells.empty()) return;
  const std::size_t here = std::ranges::find(cells, cell_.id, &CellRef::id) - cells.begin();
  const Page page = page_;
  moves_on_ = false;
  turn_to(cells[here == cells.size() ? 0 : (here + cells.size() + direction) % cells.size()]);
  screen_.scroll_to_top();
  if (page == Page::list || page == Page::lesson) open(page);
}

void WatchLoop::press(char key) {
  switch (key) {
    case 'h':
      if (!problem_.empty()) break;
      // Coming back to the hints shows them again; only asking twice spends another.
      if (page_ == Page::hints || study_.progress.of(cell_.id).hints_shown == 0)
        study_.progress.spend_hint(cell_);
      open(Page::hints);
      screen_.scroll_to_end();
      break;
    case 'l':
      open(page_ == Page::lesson ? Page::result : Page::lesson);
      break;
    case 'c':
      open(page_ == Page::list ? Page::result : Page::list);
      break;
    case 'n':
      step(1);
      break;
    case 'p':
      step(-1);
      break;
    case 'r':
      if (page_ == Page::result) {
        reload();
        start_check();
      }
      open(Page::result);
      break;
    case '\x1b':
      open(Page::result);
      break;
    default:
      break;
  }
}

std::string WatchLoop::result_text(const Style& style) const {
  const std::string before = just_passed_.empty() ? "" : just_passed_ + "\n";
  if (!problem_.empty()) return before + problem_text(problem_, style);
  if (is_started()) {
    const bool done = passed_ == study_.cells.size() && !result_.empty();
    return before + result_ + (done ? "\n" + std::string(kAllDone) : "");
  }
  if (check_ && !keyboard_.full_screen()) return "";
  Suggestions steps = {{"Read the lesson", "press l"}};
  if (!exists(cell_.exercise)) steps.emplace_back("Make the file", study_.command("reset", cell_));
  steps.emplace_back("Edit and save", shown_path(cell_.exercise));
  return before + (result_.empty() ? "" : result_ + "\n") +
         introduction_text(cell_, before.empty() ? "" : "Next: ", style) + "\n" +
         suggestions_text(steps, style);
}

std::string WatchLoop::page_text(const Style& style) const try {
  switch (problem_.empty() || page_ == Page::list ? page_ : Page::result) {
    case Page::lesson:
      return exists(cell_.lesson) ? render_lesson(cell_, style) : "This cell has no lesson.\n";
    case Page::list:
      return list_;
    case Page::hints: {
      const bool more = study_.progress.of(cell_.id).hints_shown < cell_.hints.size();
      return hints_text(study_, cell_, style) +
             (more ? "\n" + suggestions_text({{"One more", "press h"}}, style) : "");
    }
    case Page::result:
      break;
  }
  return result_text(style);
} catch (const std::runtime_error& error) {
  return problem_text(error.what(), style);
}

void WatchLoop::draw() {
  const Style style = style_of(stdout);
  screen_.draw({.heading = progress_bar(passed_, study_.cells.size(), style),
                .status = check_ ? style.paint(Colour::warning, "checking " + cell_.id + "...")
                                 : "watching " + style.paint(Colour::strong, cell_.id),
                .page = page_text(style),
                .keys = keys_text(page_ == Page::result, style)});
}

}  // namespace workbook::cli
