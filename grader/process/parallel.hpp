// Work on many threads, sized by the cores and the memory that this process is allowed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace workbook {

/// By the affinity mask and the control group's quota. At least 1.
unsigned allowed_cores();
/// In bytes: the least of the machine's memory and the control group's limit.
std::uint64_t allowed_memory();
/// How many jobs that each need `bytes_each` may run at once. At least 1.
unsigned allowed_jobs(std::uint64_t bytes_each);

/// Calls `work(i)` for each i below `count`, starting them in order on up to `jobs` threads, of
/// which the caller's is one. After an exception no more start, and that of the lowest i is thrown.
void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work);

}  // namespace workbook
