#include "process/job_user.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstring>

#include "storage/error.hpp"

namespace workbook {
namespace {

/// Left unused by Debian and by systemd, and low enough for a rootless container to have.
constexpr uid_t kFirstJobUser = 60600, kLastJobUser = 61183;

Descriptor open_leases() {
  for (const char* path : {"/run/cuda-workbook-users.lock", "/tmp/cuda-workbook-users.lock"}) {
    Descriptor file(::open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
    if (file) return file;
  }
  throw Error(fmt::format("cannot make a lock file in /run or /tmp: {}", std::strerror(errno)));
}

bool has_a_name(uid_t id) {
  char strings[4096];
  passwd user{}, *found_user = nullptr;
  group team{}, *found_group = nullptr;
  ::getpwuid_r(id, &user, strings, sizeof strings, &found_user);
  ::getgrgid_r(id, &team, strings, sizeof strings, &found_group);
  return found_user != nullptr || found_group != nullptr;
}

/// A lease is a lock on the byte of that number, which the kernel drops however we end.
uid_t lease_user(const Descriptor& leases) {
  for (uid_t id = kFirstJobUser; id <= kLastJobUser; ++id) {
    const struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = id, .l_len = 1};
    if (!has_a_name(id) && ::fcntl(leases.get(), F_OFD_SETLK, &byte) == 0) return id;
  }
  throw Error("no user id is free for a sandboxed job: run fewer at once");
}

bool give_folder(const std::filesystem::path& folder, uid_t owner) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, ignored)) {
    if (::lchown(entry.path().c_str(), owner, owner) != 0) return false;
  }
  return ::chown(folder.c_str(), owner, owner) == 0 && ::chmod(folder.c_str(), S_IRWXU) == 0;
}

}  // namespace

JobUser::JobUser(std::filesystem::path scratch)
    : scratch_(std::move(scratch)), lease_(open_leases()), id_(lease_user(lease_)) {
  if (give_folder(scratch_, id_)) return;
  throw Error(
      fmt::format("cannot give {} to user {}: {}", scratch_.string(), id_, std::strerror(errno)));
}

JobUser::~JobUser() { give_folder(scratch_, 0); }

bool JobUser::become() const {
  // The C library's wrappers would change all of the grader's threads as well.
  return ::syscall(SYS_setgroups, 0, nullptr) == 0 &&
         ::syscall(SYS_setresgid, id_, id_, id_) == 0 &&
         ::syscall(SYS_setresuid, id_, id_, id_) == 0;
}

}  // namespace workbook
