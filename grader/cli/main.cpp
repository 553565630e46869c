#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <exception>

#include "cli/command.hpp"
#include "cli/starter.hpp"
#include "process/ulimits.hpp"
#include "storage/error.hpp"
#include "text/unicode.hpp"

int main(int argc, char** argv) {
  // A standard stream that is closed would become the first file that we open, and be written over.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
  workbook::raise_ulimits();
  try {
#ifdef WORKBOOK_STARTER
    if (!workbook::cli::starter_can_run({argv + 1, argv + argc}))
      workbook::cli::become_whole_grader(argv);
#endif
    return workbook::cli::run_command_line({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "grader: %s\n", workbook::terminal_safe(error.what()).c_str());
    if (std::strstr(error.what(), "`ulimit -") == nullptr) workbook::mention_low_ulimits();
    return workbook::kExitError;
  }
}
