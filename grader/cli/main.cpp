#include <cstdio>
#include <cstring>
#include <exception>

#include "cli/command.hpp"
#include "process/ulimits.hpp"
#include "storage/error.hpp"
#include "text/unicode.hpp"

int main(int argc, char** argv) {
  workbook::raise_ulimits();
  try {
    return workbook::cli::run_command_line({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "grader: %s\n", workbook::terminal_safe(error.what()).c_str());
    if (std::strstr(error.what(), "`ulimit -") == nullptr) workbook::mention_low_ulimits();
    return workbook::kExitError;
  }
}
