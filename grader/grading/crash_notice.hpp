// A reference runs in the grader's own process. If it does not return, the grader ends by saying
// whose fault that was.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace workbook {

/// Calls `code`, which is the instructor's and works on `data_bytes`. If it throws, so does this,
/// with CourseFault. If it crashes, exits or never ends, the job or the grader ends as with one.
/// The message starts with `lead`, as in "reference.cpp fails in case \"x\": ".
void run_course_code(const std::string& lead, std::uint64_t data_bytes,
                     const std::function<void()>& code);

}  // namespace workbook
