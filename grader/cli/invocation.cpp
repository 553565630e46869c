#include "cli/invocation.hpp"

#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "report/github.hpp"
#include "storage/environment.hpp"
#include "storage/files.hpp"
#include "text/shell.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {

std::string program_word() {
  std::string typed = environment_value("WORKBOOK_INVOKED_AS", program_invocation_name);
  if (!typed.starts_with('/')) return typed;
  const std::string shown = shown_path(typed);
  return shown.find('/') == std::string::npos ? "./" + shown : shown;
}

std::string command_text(const std::vector<std::string>& words) {
  std::string text = shell_quoted(program_word());
  for (const std::string& word : words) text += " " + shell_quoted(word);
  return text;
}

void show(std::string_view text, std::FILE* stream) {
  const std::string shown =
      report::on_github_actions() ? report::defuse_log_commands(text) : std::string(text);
  std::fwrite(shown.data(), 1, shown.size(), stream);
  std::fflush(stream);
}

void outlive_closed_pipes() {
  // Not SIG_IGN, which the programs that we start would inherit.
  std::signal(SIGPIPE, [](int /*signal*/) {});
}

std::optional<std::string> ask(std::string_view prompt, std::FILE* stream) {
  constexpr std::size_t kLongestAnswer = 1000;
  show(prompt, stream);
  std::string line;
  int byte = 0;
  while (line.size() < kLongestAnswer && (byte = std::getchar()) != EOF && byte != '\n') {
    line += static_cast<char>(byte);
  }
  // A terminal has echoed the answer itself.
  if (::isatty(STDIN_FILENO) == 0 || byte == EOF)
    show(terminal_safe_line(trim(line)) + "\n", stream);
  if (byte == EOF && line.empty()) return std::nullopt;
  return std::string(trim(line));
}

}  // namespace workbook::cli
