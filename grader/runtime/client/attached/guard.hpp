// What would end a program only ends the extension's function, and the interpreter goes on.
#pragma once

namespace workbook::runtime {

/// Jumps out of this thread's workbook_run_guarded. It returns if the thread is in none.
void leave_guarded_work();

bool is_in_signal_handler();

}  // namespace workbook::runtime
