// Threads' steps, and shared memory at their barriers, as the page's JSON.
#pragma once

#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "debug/thread_trace.hpp"

namespace workbook::page {

/// In about `room` bytes. Of a longer trace it keeps the steps round its finding, or the first.
nlohmann::ordered_json steps_data(const std::vector<debug::ThreadTrace>& traces, std::size_t room);

}  // namespace workbook::page
