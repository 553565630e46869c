#include "classroom/bundles/bundle.hpp"

#include <fmt/core.h>

#include <set>

#include "process/paths.hpp"
#include "storage/assets.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"
#include "text/template.hpp"

namespace workbook::classroom {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLedgerHead =
    "# Written by the grader, which replaces these files. Format 1";

void write_ledger(const fs::path& file, const std::set<std::string>& paths) {
  update_file(file, fmt::format("{}\n{}\n", kLedgerHead, join({paths.begin(), paths.end()}, "\n")));
}

/// With the folders that this leaves empty.
void remove_listed(const fs::path& folder, const fs::path& path) {
  std::error_code not_empty;
  for (fs::path at = path; !at.empty() && remove(folder / at, not_empty);) at = at.parent_path();
}

}  // namespace

std::vector<std::string> read_ledger(const fs::path& file) {
  if (!exists(file)) return {};
  std::vector<std::string> lines = split_lines(read_text(file));
  if (lines.empty() || lines.front() != kLedgerHead) {
    throw Error(fmt::format("{} is damaged, or from a newer grader", file.string()));
  }
  lines.erase(lines.begin());
  std::erase_if(lines, [&](const std::string& path) {
    return path.empty() || !lies_within(file.parent_path() / path, file.parent_path());
  });
  return lines;
}

void Bundle::add(const fs::path& path, std::string content, int mode) {
  files_[path.lexically_normal().string()] = {std::move(content), mode};
}

void Bundle::give(const fs::path& path, std::string content) {
  files_[path.string()] = {.content = std::move(content), .given = true};
}

void Bundle::copy(const fs::path& path, const fs::path& from) {
  if (is_regular_file(from)) {
    const bool runs = (status(from).permissions() & fs::perms::owner_exec) != fs::perms::none;
    add(path, read_file(from), runs ? 0755 : 0644);
  }
  if (!is_directory(from)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const std::string name = entry.path().filename().string();
    if (!is_junk({name}) && !name.ends_with('~')) copy(path / name, entry.path());
  }
}

void Bundle::nest(const fs::path& folder, const Bundle& inner) {
  for (const auto& [path, file] : inner.files_) files_[(folder / path).string()] = file;
}

void Bundle::add_templates(const std::string& folder,
                           const std::map<std::string, std::string>& values) {
  const std::string prefix = "classroom/assets/" + folder + "/";
  for (const Asset& one : assets()) {
    if (!one.path.starts_with(prefix)) continue;
    std::string path = replace_all(one.path.substr(prefix.size()), "dot-", ".");
    const bool is_template = path.ends_with(".in");
    if (is_template) path.resize(path.size() - 3);
    add(path, is_template ? fill_template(one.content, values) : std::string(one.content),
        one.content.starts_with("#!") ? 0755 : 0644);
  }
}

std::string Bundle::zipped() const {
  std::vector<PackedFile> packed;
  for (const auto& [path, file] : files_) packed.push_back({path, file.content, file.mode});
  return zip_of(packed);
}

BundleChanges Bundle::write_to(const fs::path& folder, const std::string& ledger) const {
  create_directories(folder);
  const std::vector<std::string> earlier = read_ledger(folder / ledger);
  std::set<std::string> ours(earlier.begin(), earlier.end()), now;
  for (const auto& [path, file] : files_) {
    if (file.given) continue;
    now.insert(path);
    if (!lies_within(folder / path, folder)) {
      throw Error(fmt::format("{} is a link to elsewhere: remove it", (folder / path).string()));
    }
    if (ours.insert(path).second && exists(folder / path) &&
        read_file(folder / path) != file.content) {
      throw Error(fmt::format("{} is there already: move it away, or name another folder",
                              (folder / path).string()));
    }
  }
  write_ledger(folder / ledger, ours);  // First, so that a copy that was killed can be made again.

  BundleChanges changes;
  for (const auto& [path, file] : files_) {
    const bool was_there = exists(symlink_status(folder / path));
    if ((was_there && file.given) || !update_file(folder / path, file.content, file.mode)) continue;
    (was_there ? changes.replaced : changes.added).push_back(path);
  }
  for (const std::string& path : earlier) {
    if (files_.contains(path)) continue;
    remove_listed(folder, path);
    changes.removed.push_back(path);
  }
  write_ledger(folder / ledger, now);
  return changes;
}

}  // namespace workbook::classroom
