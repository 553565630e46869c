// One passing run is no proof where order or leftover state could change the result. Such a case
// runs again, under other schedules and with its entry called twice.
#pragma once

#include "grading/case_run.hpp"

namespace workbook {

/// The usual run, and if that passes, each further one that could differ, until one fails. Each is
/// judged against the reference, never against another run.
CaseRun run_with_variations(Backend& backend, const Workload& workload,
                            const CompiledSource& compiled, HarnessOptions options, Maps maps);

}  // namespace workbook
