#include "cli/trace_viewer.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/watch/screen.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/trace_text.hpp"
#include "storage/environment.hpp"

namespace workbook::cli {
namespace {

/// Which step and which variable are in view.
class TraceCursor {
 public:
  TraceCursor(const std::vector<debug::TraceStep>& steps, std::string chosen)
      : chosen(std::move(chosen)), steps_(steps), follows_changes_(this->chosen.empty()) {
    follow_changes();
  }

  void press(const Event& event) {
    constexpr std::ptrdiff_t kLeap = 20;
    using Kind = Event::Kind;
    const char key = event.kind == Kind::key ? event.key : '\0';
    if (event.kind == Kind::down || key == '>' || key == 'n' || key == '\n') move(1);
    if (event.kind == Kind::up || key == '<' || key == 'p') move(-1);
    if (event.kind == Kind::page_down) move(kLeap);
    if (event.kind == Kind::page_up) move(-kLeap);
    if (key == 'g') step = 0;
    if (key == 'G') step = steps_.size() - 1;
    if (key == 'v' || key == '\t' || key == 'V') choose_variable(key == 'V' ? -1 : 1);
    if (key == 'c' || key == 'C') seek_change(key == 'c' ? 1 : -1);
    follow_changes();
  }

  std::size_t step = 0;
  std::string chosen;

 private:
  void move(std::ptrdiff_t by) {
    step = std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(step) + by, 0,
                                      std::ssize(steps_) - 1);
  }

  std::ptrdiff_t place_of_chosen(const debug::TraceStep& in) const {
    const auto is_chosen = [&](const auto& variable) { return variable->value.name == chosen; };
    return std::ranges::find_if(in.variables, is_chosen) - in.variables.begin();
  }

  /// Until the reader picks one, the variable that has just changed is shown.
  void follow_changes() {
    const debug::TraceStep& now = steps_[step];
    for (std::size_t i = 0; follows_changes_ && i < now.variables.size(); ++i) {
      if (now.changed[i]) chosen = now.variables[i]->value.name;
    }
  }

  void choose_variable(int direction) {
    const auto& variables = steps_[step].variables;
    const std::ptrdiff_t count = std::ssize(variables), place = place_of_chosen(steps_[step]);
    if (count == 0) return;
    follows_changes_ = false;
    chosen = variables[place == count ? 0 : (place + direction + count) % count]->value.name;
  }

  void seek_change(int direction) {
    follows_changes_ = false;
    for (std::size_t at = step + direction; at < steps_.size(); at += direction) {
      const std::ptrdiff_t place = place_of_chosen(steps_[at]);
      if (place == std::ssize(steps_[at].variables) || !steps_[at].changed[place]) continue;
      step = at;
      return;
    }
  }

  const std::vector<debug::TraceStep>& steps_;
  bool follows_changes_;
};

}  // namespace

bool can_view_trace() {
  return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDOUT_FILENO) != 0 &&
         environment_value("TERM") != "dumb";
}

int view_trace(const debug::ThreadTrace& trace, const debug::SourceTexts& sources,
               const std::string& chosen, const std::string& last_words) {
  Keyboard keyboard;
  Screen screen(keyboard.full_screen());
  TraceCursor cursor(trace.steps, chosen);
  while (true) {
    const Style style = style_of(stdout);
    const TracePrinter printer(trace, sources, style);
    const std::string ending = cursor.step + 1 == trace.steps.size()
                                   ? paragraph(last_words, style, 0, Colour::warning)
                                   : "";
    Frame frame{
        .heading = style.paint(Colour::strong, displayable(printer.heading(), style)),
        .status = fmt::format("step {} of {}", cursor.step + 1, trace.steps.size()),
        .keys = "arrows step  space/b by 20  g/G ends  v variable  c/C its changes  q quit"};
    const std::size_t rows = page_rows(frame);
    frame.page =
        printer.screen(cursor.step, cursor.chosen,
                       rows - std::min<std::size_t>(rows, std::ranges::count(ending, '\n'))) +
        ending;
    screen.draw(frame);
    for (const Event& event : keyboard.wait(std::chrono::hours(1), -1)) {
      if (event.kind == Event::Kind::stop) return event.signal;
      if (event.kind == Event::Kind::key && event.key == 'q') return 0;
      cursor.press(event);
    }
  }
}

}  // namespace workbook::cli
