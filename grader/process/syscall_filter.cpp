#include "process/syscall_filter.hpp"

#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <memory>

#include "storage/descriptor.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

// Absent on purpose: sockets, ptrace and the like, leaving the process group, System V and other
// memory that RLIMIT_AS does not count, and what older Landlock lets through: truncate, chmod,
// chown, utime, xattr, and signals to others.
constexpr std::string_view kCallsOfBoth = R"(
  read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync fdatasync
  stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd chdir
  getdents64 fadvise64 umask poll ppoll select pselect6
  brk mmap mremap munmap mprotect madvise msync
  execve exit exit_group arch_prctl set_tid_address set_robust_list rseq futex membarrier
  rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack
  restart_syscall pause alarm setitimer getitimer
  nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
  sched_yield sched_getaffinity getcpu getrandom uname sysinfo getrlimit
  getpid gettid getppid getpgrp getuid geteuid getgid getegid)";

constexpr std::string_view kCallsOfCompiler = "fork vfork wait4 waitid pipe pipe2 unlink unlinkat";

// Only on the socket that it is given. It cannot unlink, so its scratch folder shows all it wrote.
constexpr std::string_view kCallsOfHostCode = "sendto recvfrom";

/// Stands in the filter for the id of the process, which is not known until it has been made.
constexpr std::uint32_t kOwnIdBlank = 0x7E57AB1E;

constexpr std::uint64_t kNamespaceFlags = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS |
                                          CLONE_NEWIPC | CLONE_NEWUSER | CLONE_NEWPID |
                                          CLONE_NEWNET;

class AllowList {
 public:
  void allow_all(std::string_view calls) {
    for (const std::string& call : split_words(calls)) add(call.c_str(), nullptr);
  }

  /// When the bits of that argument which `mask` selects are `value`.
  void allow_if(const char* call, unsigned argument, std::uint64_t value,
                std::uint64_t mask = UINT32_MAX) {
    const scmp_arg_cmp condition = {argument, SCMP_CMP_MASKED_EQ, mask, value};
    add(call, &condition);
  }

  std::vector<sock_filter> program() const {
    const Descriptor file(::memfd_create("filter", MFD_CLOEXEC));
    std::vector<sock_filter> program(BPF_MAXINSNS);
    require(seccomp_export_bpf(context_.get(), file.get()) == 0);
    const ssize_t bytes =
        ::pread(file.get(), program.data(), BPF_MAXINSNS * sizeof(sock_filter), 0);
    require(bytes > 0);
    program.resize(bytes / sizeof(sock_filter));
    return program;
  }

 private:
  static void require(bool succeeded) {
    if (!succeeded) throw Error("cannot build the seccomp filter");
  }

  void add(const char* call, const scmp_arg_cmp* condition) {
    const int number = seccomp_syscall_resolve_name(call);
    if (number < 0) return;  // This architecture has no such call.
    require(seccomp_rule_add_array(context_.get(), SCMP_ACT_ALLOW, number,
                                   condition != nullptr ? 1 : 0, condition) == 0);
  }

  std::unique_ptr<void, void (*)(scmp_filter_ctx)> context_{seccomp_init(SCMP_ACT_ERRNO(ENOSYS)),
                                                            seccomp_release};
};

void allow_opening(AllowList& list, const char* call, unsigned flags, bool may_write) {
  constexpr std::uint64_t kNameless = O_TMPFILE & ~O_DIRECTORY;
  // O_RDONLY with O_TRUNC empties a file, and older Landlock sees only the read.
  list.allow_if(call, flags, O_RDONLY, O_ACCMODE | O_TRUNC | O_CREAT | kNameless);
  if (!may_write) return;
  for (const int mode : {O_WRONLY, O_RDWR}) list.allow_if(call, flags, mode, O_ACCMODE | kNameless);
}

}  // namespace

SyscallFilter::SyscallFilter(Confinement::Role role, bool may_write_files) {
  AllowList list;
  list.allow_all(kCallsOfBoth);
  allow_opening(list, "open", 1, may_write_files);
  allow_opening(list, "openat", 2, may_write_files);
  // Not F_SETOWN, which would have the kernel signal any process for it.
  for (const int command : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL}) {
    list.allow_if("fcntl", 1, command);
  }
  for (const int command : {TCGETS, TIOCGWINSZ, FIONREAD}) list.allow_if("ioctl", 1, command);
  list.allow_if("prlimit64", 0, 0);
  for (const char* call : {"kill", "tgkill"}) list.allow_if(call, 0, kOwnIdBlank);
  if (role == Confinement::Role::compiler) {
    list.allow_all(kCallsOfCompiler);
    list.allow_if("clone", 0, 0, kNamespaceFlags | CLONE_PARENT);
  } else {
    list.allow_all(kCallsOfHostCode);
    constexpr std::uint64_t kThread = CLONE_THREAD | CLONE_FILES;
    list.allow_if("clone", 0, kThread, kThread | kNamespaceFlags);
  }
  program_ = list.program();
}

bool SyscallFilter::enter() {
  for (sock_filter& instruction : program_) {
    if (instruction.k == kOwnIdBlank) instruction.k = ::syscall(SYS_getpid);
  }
  const sock_fprog program = {static_cast<unsigned short>(program_.size()), program_.data()};
  return ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

}  // namespace workbook
