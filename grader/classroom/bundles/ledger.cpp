#include "classroom/bundles/ledger.hpp"

#include <fmt/core.h>

#include <span>

#include "storage/error.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

constexpr std::string_view kLedgerHead = "# What the grader wrote here, with its SHA-256. Format 2";
constexpr std::string_view kHeadWithoutHashes =
    "# Written by the grader, which replaces these files. Format 1";

bool stays_below(const std::filesystem::path& path) {
  return !path.empty() && path.is_relative() && path == path.lexically_normal() && path != "." &&
         *path.begin() != "..";
}

}  // namespace

Ledger read_ledger(const std::filesystem::path& file) {
  if (!exists(file)) return {};
  const std::vector<std::string> lines = split_lines(read_text(file));
  if (lines.empty() || (lines.front() != kLedgerHead && lines.front() != kHeadWithoutHashes)) {
    throw Error(fmt::format("{} is damaged, or from a newer grader", file.string()));
  }
  const bool has_hashes = lines.front() == kLedgerHead;
  Ledger ledger;
  for (const std::string& line : std::span(lines).subspan(1)) {
    const std::size_t gap = has_hashes ? line.find(' ') : std::string::npos;
    const bool is_bare = gap == std::string::npos;
    const std::string path = is_bare ? line : line.substr(gap + 1);
    if (stays_below(path)) ledger[path] = is_bare ? "" : line.substr(0, gap);
  }
  return ledger;
}

std::string ledger_text(const Ledger& ledger) {
  std::string text = fmt::format("{}\n", kLedgerHead);
  for (const auto& [path, hash] : ledger) text += fmt::format("{} {}\n", hash, path);
  return text;
}

bool lists_any(const Ledger& ledger, const std::string& start) {
  const auto first = ledger.lower_bound(start);
  return first != ledger.end() && first->first.starts_with(start);
}

}  // namespace workbook::classroom
