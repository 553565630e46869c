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
  WatchLoop(Study& study, Cell first, std::vector<std::string> check_words);

  /// Returns the exit code.
  int run();

 private:
  enum class Page { result, lesson, hints, list };

  void turn_to(Cell cell);
  void start_check();
  void finish_check();
  void follow_saves();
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
  SaveWatcher saves_;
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
