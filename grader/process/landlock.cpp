#include "process/landlock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/landlock.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include "storage/error.hpp"

namespace workbook {
namespace {

// The system's headers may be older than the kernel that we run on.
struct RulesetAttributes {
  std::uint64_t files = 0, network = 0, scopes = 0;
};
constexpr std::uint64_t kFirstVersionRights = (1 << 13) - 1;
constexpr std::uint64_t kReferRight = 1 << 13, kTruncateRight = 1 << 14, kIoctlRight = 1 << 15;
constexpr std::uint64_t kBindAndConnect = 3, kSocketsAndSignals = 3;

constexpr std::uint64_t kReadRights =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t kWriteRights = LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncateRight;
constexpr std::uint64_t kCreateRights =
    LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_REMOVE_FILE;

RulesetAttributes all_known_to(int version) {
  return {.files = kFirstVersionRights | (version >= 2 ? kReferRight : 0) |
                   (version >= 3 ? kTruncateRight : 0) | (version >= 5 ? kIoctlRight : 0),
          .network = version >= 4 ? kBindAndConnect : 0,
          .scopes = version >= 6 ? kSocketsAndSignals : 0};
}

[[noreturn]] void landlock_failed() {
  throw Error(fmt::format("cannot set up Landlock: {}", std::strerror(errno)));
}

}  // namespace

int landlock_version() {
  return static_cast<int>(std::max(
      ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION), 0L));
}

Descriptor make_landlock_rules(const std::vector<std::filesystem::path>& readable,
                               const std::filesystem::path& scratch) {
  const RulesetAttributes handled = all_known_to(landlock_version());
  const Descriptor rules(
      static_cast<int>(::syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  if (!rules) landlock_failed();
  const auto allow = [&](const std::filesystem::path& path, std::uint64_t rights) {
    const Descriptor place(::open(path.c_str(), O_PATH | O_CLOEXEC));
    if (!place) return;
    if (!is_directory(path)) rights &= ~LANDLOCK_ACCESS_FS_READ_DIR;
    const landlock_path_beneath_attr rule = {rights & handled.files, place.get()};
    if (::syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
      landlock_failed();
    }
  };
  for (const std::filesystem::path& path : readable) allow(path, kReadRights);
  allow("/dev/null", kReadRights | kWriteRights);
  allow(scratch, kReadRights | kWriteRights | kCreateRights);
  // Clear of the low numbers, which the child fills with its own descriptors before it enters.
  return Descriptor(::fcntl(rules.get(), F_DUPFD_CLOEXEC, 64));
}

bool enter_landlock(const Descriptor& rules) {
  return ::syscall(SYS_landlock_restrict_self, rules.get(), 0) == 0;
}

}  // namespace workbook
