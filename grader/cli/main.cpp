#include <cstdio>
#include <exception>

#include "cli/command.hpp"
#include "storage/error.hpp"
#include "text/unicode.hpp"

int main(int argc, char** argv) {
  try {
    return workbook::cli::run_command_line({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "grader: %s\n", workbook::terminal_safe(error.what()).c_str());
    return workbook::kExitError;
  }
}
