#include "classroom/submissions/file_tree.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "classroom/submissions/archive.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook::classroom {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kDeepestFolder = 64;

/// Nothing when it cannot be listed.
std::optional<std::vector<fs::path>> sorted_children(const fs::path& folder) {
  std::vector<fs::path> children;
  std::error_code problem;
  for (fs::directory_iterator next(folder, problem), end; !problem && next != end;
       next.increment(problem)) {
    children.push_back(next->path());
  }
  if (problem) return std::nullopt;
  std::sort(children.begin(), children.end());
  return children;
}

void visit_children(const std::vector<fs::path>& children, const TreePath& above, TopLinks links,
                    const TreeVisitor& visit) {
  for (const fs::path& child : children) {
    TreeEntry entry{.path = above, .kind = TreeEntry::Kind::link_or_device};
    entry.path.push_back(child.filename().string());
    if (is_junk(entry.path)) continue;
    std::error_code ignored;
    const fs::file_status own = fs::symlink_status(child, ignored);
    std::optional<std::vector<fs::path>> inner;
    if (fs::is_directory(links == TopLinks::followed ? fs::status(child, ignored) : own)) {
      if (above.size() < kDeepestFolder) inner = sorted_children(child);
      entry.kind = inner ? TreeEntry::Kind::folder : TreeEntry::Kind::unreadable_folder;
    } else if (fs::is_regular_file(own)) {
      entry.kind = TreeEntry::Kind::file;
      entry.read = [&](std::size_t limit) {
        if (fs::file_size(child, ignored) > limit) throw Error(too_large(limit));
        // The caller names the file; the instructor's folders are no business of the student's.
        if (::access(child.c_str(), R_OK) != 0) throw Error("there is no permission to read it");
        return read_file(child, limit);
      };
    }
    visit(entry);
    if (inner) visit_children(*inner, entry.path, TopLinks::ignored, visit);
  }
}

}  // namespace

std::string too_large(std::size_t limit) {
  return fmt::format("it is larger than the limit of {} MB", limit >> 20);
}

bool is_junk(const TreePath& path) {
  return std::any_of(path.begin(), path.end(), [](const std::string& part) {
    return part.starts_with('.') || part == "__MACOSX" || part == "Thumbs.db" ||
           part == "desktop.ini";
  });
}

void visit_tree(const fs::path& root, TopLinks links, const TreeVisitor& visit) {
  if (!fs::exists(root)) throw Error(fmt::format("{} does not exist", root.string()));
  if (fs::is_directory(root)) {
    const auto children = sorted_children(root);
    if (!children) throw Error(fmt::format("cannot list the folder {}", root.string()));
    visit_children(*children, {}, links, visit);
    return;
  }
  if (!fs::is_regular_file(root)) {
    throw Error(fmt::format("{} is neither a folder nor an archive", root.string()));
  }
  try {
    visit_archive_file(root, visit);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", root.string(), error.what()));
  }
}

}  // namespace workbook::classroom
