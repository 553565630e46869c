// Which sandbox this machine offers for a Confinement, and keeping secrets out of its reach.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace workbook {

enum class SandboxKind { none, landlock, separate_user };

struct SandboxSupport {
  SandboxKind kind = SandboxKind::none;
  std::string description;  ///< What it is made of, or why there is none and the remedy.
};

/// The one that a Confinement uses. WORKBOOK_SANDBOX=landlock, user or none asks for that alone.
SandboxKind sandbox_kind();

/// The same, once it has been tried on a real child.
SandboxSupport available_sandbox();

/// Call it before confining anything, with all that a submission must not read: the course, the
/// submissions, the results, the seed's file. Throws Error if one cannot be kept out of reach.
/// Where jobs run as separate users, it takes away other users' access to these, for good.
void keep_from_sandbox(const std::vector<std::filesystem::path>& secrets,
                       const std::vector<std::filesystem::path>& compiler_folders = {});

}  // namespace workbook
