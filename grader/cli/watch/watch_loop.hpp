// The edit-and-check loop: follows the student's saves and keys until they quit.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/study.hpp"
#include "cli/watch/keyboard.hpp"
#include "cli/watch/save_watcher.hpp"
#include "cli/watch/screen.hpp"
#include "process/child.hpp"
#include "report/terminal/style.hpp"
#include "storage/files.hpp"

namespace workbook::cli {

class WatchLoop {
 public:
  /// `check_words` are options that every check is given.
  WatchLoop(Study& study, const Cell& first, std::vector<std::string> check_words);

  /// Returns the exit code.
  int run();

 private:
  enum class Page { result, lesson, hints, list };

  void turn_to(const CellRef& cell);
  /// Reads the course, the cell and the progress again. What is wrong with them is `problem_`.
  void reload();
  void come_home() const;
  /// Whether there is work to check that the result on show is not of.
  bool needs_check() const;
  bool is_started() const;
  void start_check();
  void finish_check();
  void follow_saves();
  const CellRef* other_cell_among(const std::vector<std::filesystem::path>& saved) const;
  void follow_width();
  void press(char key);
  void open(Page page);
  void step(int direction);
  std::string result_text(const Style& style) const;
  std::string page_text(const Style& style) const;
  void draw();

  Study& study_;
  Cell cell_;
  std::vector<std::string> check_words_;
  Keyboard keyboard_;
  Screen screen_;
  /// The exercises and this cell's files; and the whole course, which is looked at less often.
  SaveWatcher saves_, course_changes_;
  unsigned polls_ = 0;
  /// Where we were started. A change of branch may remove it, and make it again.
  std::filesystem::path home_ = std::filesystem::current_path();
  std::string problem_;
  Basis basis_, checked_;  ///< Now, and when this cell's last check began.
  int width_ = style_of(stdout).width;
  TemporaryFolder scratch_;  ///< For the checks, since one that is ended leaves its files.
  /// Each check is a process of its own, so that a stale one can be ended at any point.
  std::optional<Child> check_;
  Page page_ = Page::result;
  std::string result_;       ///< What the last check of this cell printed.
  std::string just_passed_;  ///< What the check that led us to this cell printed.
  std::string list_;         ///< Kept, as it takes reading every spec.
  std::size_t passed_ = 0;
  bool moves_on_ = true;  ///< Not from a cell that the student only turned to.
};

}  // namespace workbook::cli
