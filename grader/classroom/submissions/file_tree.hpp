// Visits the files of a folder or an archive. Nothing is unpacked to disk, and no link that a
// student made is followed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace workbook::classroom {

using TreePath = std::vector<std::string>;

struct TreeEntry {
  enum class Kind { file, folder, unreadable_folder, link_or_device };
  TreePath path;  ///< Never empty.
  Kind kind = Kind::file;
  /// Bytes that are unpacked just to get past it, as in a compressed tar.
  std::uint64_t cost_to_pass = 0;
  /// Throws Error when it is damaged, encrypted or larger than the limit. Call it once at most.
  std::function<std::string(std::size_t limit)> read;
};

using TreeVisitor = std::function<void(const TreeEntry&)>;

/// The words of the Error that `read` throws past its limit.
std::string too_large(std::size_t limit);

/// What systems and tools leave about, such as __MACOSX and .git, and all within it.
bool is_junk(const TreePath& path);

/// Links to folders directly in a class's folder are the instructor's; any others, a student's.
enum class TopLinks { ignored, followed };

/// `root` is a folder or an archive. Throws Error when it cannot be read.
void visit_tree(const std::filesystem::path& root, TopLinks links, const TreeVisitor& visit);

}  // namespace workbook::classroom
