#include "process/parallel.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <thread>
#include <vector>

#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

/// Empty when the kernel has no such file.
std::string kernel_file(const std::filesystem::path& path) {
  try {
    return ::access(path.c_str(), R_OK) == 0 ? read_file(path) : "";
  } catch (const Error&) {
    return "";
  }
}

/// The number in that place of the file; 0 for "max", -1 or none.
std::uint64_t limit_in(const std::filesystem::path& path, std::size_t place = 0) {
  const std::vector<std::string> words = split_words(kernel_file(path));
  return place < words.size() ? std::max(std::strtoll(words[place].c_str(), nullptr, 10), 0LL) : 0;
}

/// The folders of our control groups, of version 1 and 2, and of all their ancestors.
std::vector<std::filesystem::path> control_groups(const std::string& controller) {
  std::vector<std::filesystem::path> folders;
  for (const std::string& line : split_lines(kernel_file("/proc/self/cgroup"))) {
    const std::vector<std::string> fields = split(line, ':');
    if (fields.size() < 3) continue;
    if (!fields[1].empty() && fields[1].find(controller) == std::string::npos) continue;
    folders.push_back(std::filesystem::path("/sys/fs/cgroup") / fields[1]);
    for (const std::string& part : split(fields[2], '/')) {
      if (!part.empty()) folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

}  // namespace

unsigned allowed_cores() {
  cpu_set_t mask;
  std::uint64_t cores = ::sched_getaffinity(0, sizeof mask, &mask) == 0
                            ? CPU_COUNT(&mask)
                            : std::thread::hardware_concurrency();
  const auto apply = [&](std::uint64_t quota, std::uint64_t period) {
    if (quota != 0 && period != 0) cores = std::min(cores, (quota + period - 1) / period);
  };
  for (const std::filesystem::path& group : control_groups("cpu")) {
    apply(limit_in(group / "cpu.max"), limit_in(group / "cpu.max", 1));
    apply(limit_in(group / "cpu.cfs_quota_us"), limit_in(group / "cpu.cfs_period_us"));
  }
  return std::max<unsigned>(cores, 1);
}

std::uint64_t allowed_memory() {
  std::uint64_t bytes = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
  for (const std::filesystem::path& group : control_groups("memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      if (const std::uint64_t limit = limit_in(group / file)) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

unsigned allowed_jobs(std::uint64_t bytes_each) {
  const std::uint64_t fitting = allowed_memory() / std::max<std::uint64_t>(bytes_each, 1);
  return std::clamp<std::uint64_t>(fitting, 1, allowed_cores());
}

void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  std::size_t failed_index = count;
  const auto take_work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        next = count;
        const std::lock_guard lock(mutex);
        if (index < failed_index) failure = std::current_exception();
        failed_index = std::min(failed_index, index);
      }
    }
  };
  {
    std::vector<std::jthread> threads;
    while (threads.size() + 1 < std::min<std::size_t>(jobs, count)) threads.emplace_back(take_work);
    take_work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace workbook
