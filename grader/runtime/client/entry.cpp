// The main function of a cell's host entry.
#include <cstdio>
#include <cstdlib>

#include "runtime/client/connection.hpp"
#include "runtime/client/host_functions.hpp"

namespace workbook::runtime {
namespace {

constinit EntryArguments entry_arguments{};
constinit bool inside_entry = false;

void report_early_exit() {
  if (inside_entry) ask(Call::exit_in_entry, {}, current_stack());
}

}  // namespace

/// `thunk` calls the entry, given a pointer to each argument.
WORKBOOK_EXPORT int workbook_serve_entry(void (*thunk)(void**)) {
  // By line, so that what was printed before a hard kill is not lost.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::atexit(report_early_exit);
  if (ask(Call::begin_entry, {word(&entry_arguments)}, {}).error != cudaSuccess) return 1;
  do {
    inside_entry = true;
    thunk(reinterpret_cast<void**>(entry_arguments.pointers));
    finish_host_function();
    inside_entry = false;
  } while (ask(Call::end_entry, {}, {}).call_again != 0);
  return 0;
}

}  // namespace workbook::runtime
