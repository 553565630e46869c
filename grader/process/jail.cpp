#include "process/jail.hpp"

#include <fmt/core.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>

#include "process/landlock.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

constexpr std::uint64_t kDefaultConfinedMemory = std::uint64_t{2} << 30;
constexpr std::uint64_t kLeastFileCost = 16 << 10;

std::uint64_t scratch_bytes(Confinement::Role role) {
  return std::uint64_t{role == Confinement::Role::compiler ? 256U : 64U} << 20;
}

template <class Resource>
bool lower_limit(Resource resource, rlim_t most) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit = {std::min(limit.rlim_cur, most), std::min(limit.rlim_max, most)};
  return ::setrlimit(resource, &limit) == 0;
}

}  // namespace

std::vector<std::filesystem::path> system_paths(Confinement::Role role) {
  // Never all of /usr or /opt: a course may be installed there.
  std::vector<std::filesystem::path> paths = {
      "/lib",         "/lib64",           "/usr/lib",
      "/usr/lib64",   "/etc/ld.so.cache", "/etc/localtime",
      "/dev/urandom", "/dev/random",      "/sys/devices/system/cpu"};
  if (role == Confinement::Role::compiler) {
    paths.insert(paths.end(), {"/bin", "/usr/bin", "/usr/libexec", "/usr/include",
                               "/usr/local/include", "/etc/nvcc.profile"});
  }
  return paths;
}

Jail::Jail(const Confinement& confinement, std::uint64_t memory_limit)
    : confinement_(confinement),
      memory_limit_(memory_limit != 0 ? memory_limit : kDefaultConfinedMemory),
      kind_(sandbox_kind()),
      // Without Landlock nothing could keep host code's writes out of /tmp.
      filter_(confinement.role, kind_ == SandboxKind::landlock || confinement.needs_to_write ||
                                    confinement.role == Confinement::Role::compiler) {
  if (kind_ == SandboxKind::none) throw Error("no sandbox: " + available_sandbox().description);
  if (kind_ == SandboxKind::separate_user) {
    user_.emplace(confinement.scratch);
    return;
  }
  std::vector<std::filesystem::path> readable = system_paths(confinement.role);
  readable.insert(readable.end(), confinement.readable.begin(), confinement.readable.end());
  landlock_rules_ = make_landlock_rules(readable, confinement.scratch);
}

const char* Jail::enter() {
  ::umask(S_IWGRP | S_IWOTH);
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return "giving up new privileges";
  if (!limit_resources()) return "limiting its resources";
  if (user_ && !user_->become()) return "changing its user";
  if (!user_ && !enter_landlock(landlock_rules_)) return "entering Landlock";
  if (!drop_capabilities()) return "dropping its capabilities";
  return filter_.enter() ? nullptr : "entering seccomp";
}

bool Jail::limit_resources() const {
  // RLIMIT_NPROC counts all of a user's threads, so it serves only a user of the job's own.
  return lower_limit(RLIMIT_AS, memory_limit_) && lower_limit(RLIMIT_NOFILE, kMostOpenFiles) &&
         (confinement_.role == Confinement::Role::compiler ||
          lower_limit(RLIMIT_STACK, kStackBytes)) &&
         lower_limit(RLIMIT_FSIZE, scratch_bytes(confinement_.role)) &&
         (!user_ || lower_limit(RLIMIT_NPROC, kMostThreads));
}

bool Jail::drop_capabilities() const {
  __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
  __user_cap_data_struct held[2] = {}, kept[2] = {};
  ::syscall(SYS_capget, &header, held);
  // Under sudo the toolkit may lie in someone's private home. Landlock still bounds what is read.
  if (!user_ && confinement_.role == Confinement::Role::compiler) {
    kept[0].permitted = kept[0].effective = held[0].permitted & (1U << CAP_DAC_READ_SEARCH);
  }
  return ::syscall(SYS_capset, &header, kept) == 0;
}

bool Jail::has_filled_scratch() const {
  std::uint64_t bytes = 0;
  std::error_code ignored;
  // The child cannot make folders, so one level is all there is.
  for (const auto& entry : std::filesystem::directory_iterator(confinement_.scratch, ignored)) {
    struct stat status {};
    ::lstat(entry.path().c_str(), &status);
    bytes += std::max<std::uint64_t>(status.st_size, kLeastFileCost);
    if (bytes > scratch_bytes(confinement_.role)) return true;
  }
  return false;
}

bool Jail::has_too_many_threads(pid_t pid) {
  struct stat status {};  // The folder has a link for each thread.
  return ::stat(fmt::format("/proc/{}/task", pid).c_str(), &status) == 0 &&
         status.st_nlink > kMostThreads + 2;
}

}  // namespace workbook
