// Keys and signals as events, from a terminal that is put back as it was on any exit.
#pragma once

#include <termios.h>

#include <chrono>
#include <csignal>
#include <string>
#include <vector>

#include "storage/descriptor.hpp"

namespace workbook::cli {

struct Event {
  enum class Kind { key, up, down, page_up, page_down, redraw, stop };
  Kind kind = Kind::key;
  char key = 0;
  int signal = 0;  ///< That asked us to stop.
};

/// Make it before any thread, so that signals come to it alone.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  /// Whether it has taken over the whole of a terminal. Else output is plain, and only added to.
  bool full_screen() const { return full_screen_; }

  /// What happens within `patience`. It returns early when `also`, unless -1, becomes readable.
  std::vector<Event> wait(std::chrono::milliseconds patience, int also);

 private:
  void take_terminal();
  void give_terminal_back();
  Event read_signal();
  std::vector<Event> read_keys();

  bool full_screen_ = false, is_terminal_ = false, input_open_ = true;
  termios settings_before_{};
  sigset_t mask_before_{};
  Descriptor signals_;
};

}  // namespace workbook::cli
