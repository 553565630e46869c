#include "process/sandbox.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process/jail.hpp"
#include "process/landlock.hpp"
#include "process/paths.hpp"
#include "storage/environment.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook {
namespace {

std::string asked_sandbox() {
  std::string asked = environment_value("WORKBOOK_SANDBOX");
  if (asked.empty() || asked == "landlock" || asked == "user" || asked == "none") return asked;
  throw Error(fmt::format("WORKBOOK_SANDBOX is {}: it may be landlock, user or none", asked));
}

/// Containers refuse parts of a sandbox in many ways, so only trying it tells. Throws Error.
void try_sandbox() {
  const TemporaryFolder scratch;
  const ProcessResult result = run_process(
      {.arguments = {"/bin/true"},
       .confinement = Confinement{.role = Confinement::Role::compiler, .scratch = scratch.path()}});
  if (result.exit_status != 0) throw Error("a confined program fails: " + result.errors);
}

void deny_to_others(const std::filesystem::path& secret) {
  struct stat status {};
  if (::stat(secret.c_str(), &status) != 0 || (status.st_mode & S_IRWXO) == 0) return;
  if (::chmod(secret.c_str(), status.st_mode & ~S_IRWXO) == 0) return;
  throw Error(
      fmt::format("submissions could read {}, and its mode cannot be changed: "
                  "use a copy that other users cannot read",
                  secret.string()));
}

}  // namespace

SandboxKind sandbox_kind() {
  const std::string asked = asked_sandbox();
  if ((asked.empty() || asked == "landlock") && landlock_version() > 0)
    return SandboxKind::landlock;
  if ((asked.empty() || asked == "user") && ::geteuid() == 0) return SandboxKind::separate_user;
  return SandboxKind::none;
}

SandboxSupport available_sandbox() {
  const SandboxKind kind = sandbox_kind();
  if (kind == SandboxKind::none && !asked_sandbox().empty()) {
    return {kind,
            fmt::format("WORKBOOK_SANDBOX={} rules out each one that is here", asked_sandbox())};
  }
  if (kind == SandboxKind::none) {
    return {kind,
            "this kernel or container has no Landlock (Linux 5.13 or later), and only root "
            "can give each job a user of its own"};
  }
  try {
    try_sandbox();
  } catch (const Error& error) {
    return {SandboxKind::none, error.what()};
  }
  const std::string walls = kind == SandboxKind::landlock
                                ? fmt::format("Landlock (version {})", landlock_version())
                                : "a separate user for each job";
  return {kind, walls + ", seccomp and resource limits"};
}

void keep_from_sandbox(const std::vector<std::filesystem::path>& secrets,
                       const std::vector<std::filesystem::path>& compiler_folders) {
  const SandboxKind kind = sandbox_kind();
  for (const std::filesystem::path& secret : secrets) {
    if (kind == SandboxKind::none || secret.empty()) continue;
    std::vector<std::filesystem::path> needed = system_paths(Confinement::Role::compiler);
    // A separate user is let into these by descriptor, so they may lie within a secret.
    if (kind == SandboxKind::landlock)
      needed.insert(needed.end(), compiler_folders.begin(), compiler_folders.end());
    for (const std::filesystem::path& folder : needed) {
      if (kind == SandboxKind::landlock && lies_within(secret, folder)) {
        throw Error(fmt::format("submissions could read {}, since the compiler needs {}: move it",
                                secret.string(), folder.string()));
      }
    }
    if (kind == SandboxKind::landlock) continue;
    needed.insert(needed.end(),
                  {"/tmp", "/var/tmp", "/home", std::filesystem::temp_directory_path()});
    for (const std::filesystem::path& folder : needed) {
      if (exists(folder) && lies_within(folder, secret)) {
        throw Error(
            fmt::format("cannot keep {} from submissions, since it holds {}: use a folder "
                        "of its own",
                        secret.string(), folder.string()));
      }
    }
    deny_to_others(secret);
  }
}

}  // namespace workbook
