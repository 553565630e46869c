#include "cli/watch/keyboard.hpp"

#include <poll.h>
#include <sys/signalfd.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "cli/invocation.hpp"
#include "storage/environment.hpp"
#include "storage/error.hpp"

namespace workbook::cli {
namespace {

// The alternate screen, with no cursor.
constexpr std::string_view kTakeScreen = "\x1b[?1049h\x1b[?25l";
constexpr std::string_view kGiveScreenBack = "\x1b[0m\x1b[?25h\x1b[?1049l";
constexpr std::array kCrashSignals = {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL};
constexpr tcflag_t kLineEditing = ICANON | ECHO;

/// Needs no saved state, and calls only what a signal handler may.
void mend_terminal_and_die(int signal) {
  termios settings{};
  if (::tcgetattr(STDIN_FILENO, &settings) == 0) {
    settings.c_lflag |= kLineEditing;
    ::tcsetattr(STDIN_FILENO, TCSANOW, &settings);
  }
  [[maybe_unused]] const ssize_t written =
      ::write(STDOUT_FILENO, kGiveScreenBack.data(), kGiveScreenBack.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Removes one key from `bytes`. A sequence that we have no use for is the key 0.
Event take_key(std::string_view& bytes) {
  const bool sequence = bytes.starts_with("\x1b[") || bytes.starts_with("\x1bO");
  const std::size_t length =
      sequence ? std::min(bytes.find_first_not_of("0123456789;", 2), bytes.size() - 1) + 1 : 1;
  const std::string_view key = bytes.substr(0, length);
  bytes.remove_prefix(length);
  const std::string_view code = sequence ? key.substr(2) : "";
  if (code == "A" || key == "k") return {Event::Kind::up};
  if (code == "B" || key == "j") return {Event::Kind::down};
  if (code == "C" || code == "D") return {Event::Kind::key, code == "C" ? '>' : '<'};
  if (code == "5~" || key == "b") return {Event::Kind::page_up};
  if (code == "6~" || key == " ") return {Event::Kind::page_down};
  return {Event::Kind::key, sequence ? '\0' : key[0]};
}

}  // namespace

Keyboard::Keyboard() {
  is_terminal_ = ::tcgetattr(STDIN_FILENO, &settings_before_) == 0;
  const bool dumb = environment_value("TERM") == "dumb";
  full_screen_ = is_terminal_ && ::isatty(STDOUT_FILENO) != 0 && !dumb;
  sigset_t wanted;
  sigemptyset(&wanted);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGTSTP, SIGWINCH}) {
    sigaddset(&wanted, signal);
  }
  signals_ = Descriptor(::signalfd(-1, &wanted, SFD_CLOEXEC));
  if (!signals_) throw Error("cannot listen for signals");
  ::pthread_sigmask(SIG_BLOCK, &wanted, &mask_before_);
  take_terminal();
}

Keyboard::~Keyboard() {
  give_terminal_back();
  ::pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr);
}

void Keyboard::take_terminal() {
  if (!is_terminal_) return;
  termios settings = settings_before_;
  settings.c_lflag &= ~kLineEditing;
  settings.c_cc[VMIN] = 1;
  settings.c_cc[VTIME] = 0;
  ::tcsetattr(STDIN_FILENO, TCSANOW, &settings);
  for (const int signal : kCrashSignals) std::signal(signal, mend_terminal_and_die);
  if (full_screen_) show(kTakeScreen);
}

void Keyboard::give_terminal_back() {
  if (!is_terminal_) return;
  if (full_screen_) show(kGiveScreenBack);
  for (const int signal : kCrashSignals) std::signal(signal, SIG_DFL);
  ::tcsetattr(STDIN_FILENO, TCSANOW, &settings_before_);
}

Event Keyboard::read_signal() {
  signalfd_siginfo info{};
  if (::read(signals_.get(), &info, sizeof info) != sizeof info) return {Event::Kind::redraw};
  const int signal = static_cast<int>(info.ssi_signo);
  if (signal == SIGTSTP) {
    give_terminal_back();
    std::raise(SIGSTOP);
    take_terminal();
  }
  if (signal == SIGTSTP || signal == SIGWINCH) return {Event::Kind::redraw};
  return {.kind = Event::Kind::stop, .signal = signal};
}

std::vector<Event> Keyboard::read_keys() {
  std::array<char, 256> buffer{};
  const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
  input_open_ = count > 0;
  if (!input_open_ && is_terminal_) return {{.kind = Event::Kind::stop, .signal = SIGHUP}};
  std::vector<Event> events;
  for (std::string_view bytes(buffer.data(), input_open_ ? count : 0); !bytes.empty();) {
    events.push_back(take_key(bytes));
  }
  return events;
}

std::vector<Event> Keyboard::wait(std::chrono::milliseconds patience, int also) {
  std::array<pollfd, 3> sources = {{{signals_.get(), POLLIN, 0},
                                    {input_open_ ? STDIN_FILENO : -1, POLLIN, 0},
                                    {also, POLLIN, 0}}};
  ::poll(sources.data(), sources.size(), static_cast<int>(patience.count()));
  if (sources[0].revents != 0) return {read_signal()};
  return sources[1].revents != 0 ? read_keys() : std::vector<Event>{};
}

}  // namespace workbook::cli
