#include "cli/marking_text.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/invocation.hpp"

#include "report/terminal/layout.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

using classroom::AttentionItem;

constexpr std::size_t kMostListed = 5;

std::string time_left(std::chrono::duration<double> spent, std::size_t done, std::size_t all) {
  if (done == 0 || done == all) return "";
  const auto seconds = static_cast<long>(spent.count() * (all - done) / done);
  return fmt::format(", {}:{:02} left", seconds / 60, seconds % 60);
}

std::string short_list(std::string_view heading, const std::vector<std::string>& lines,
                       Colour colour, const char* rest_in) {
  const Style style = style_of(stdout);
  std::string text =
      "\n" + style.paint(colour, fmt::format("{} ({})", heading, lines.size())) + "\n";
  for (std::size_t i = 0; i < std::min(lines.size(), kMostListed); ++i) {
    text += wrapped({{std::string(utf8_prefix(trim(lines[i]), 400))}}, style, {"  ", "    "});
  }
  if (lines.size() > kMostListed) {
    text += fmt::format("  and {} more, in {}\n", lines.size() - kMostListed, rest_in);
  }
  return text;
}

std::string attention_text(const classroom::ClassResults& results) {
  std::string text;
  for (const AttentionItem::Kind kind : results.attention_kinds()) {
    const std::vector<AttentionItem> attention = results.attention_of(kind);
    std::vector<std::string> lines;
    for (const AttentionItem& item : attention) {
      const std::string whose =
          item.student + (item.cell.empty() || item.student.empty() ? "" : ", ") + item.cell;
      lines.push_back(whose + (whose.empty() || item.detail.empty() ? "" : ": ") + item.detail);
    }
    text += short_list(heading_of(kind), lines,
                       attention.front().leaves_blank() ? Colour::bad : Colour::warning,
                       "attention.csv");
  }
  return text;
}

std::string changes_text(const std::vector<classroom::Change>& changes) {
  std::vector<std::string> lines;
  lines.reserve(changes.size());
  for (const classroom::Change& change : changes) {
    lines.push_back(fmt::format("{}, {}: {} -> {} ({})", change.student, change.cell, change.before,
                                change.after, change.cause));
  }
  return lines.empty() ? ""
                       : short_list("Marks that changed", lines, Colour::accent, "changes.csv");
}

}  // namespace

void MarkingProgress::operator()(const classroom::MarkProgress& progress) const {
  const std::size_t done = progress.files_graded, all = progress.files_to_grade;
  if (done == 0) {
    show(fmt::format("{}: {} to grade, {} graded already\n", counted(progress.students, "student"),
                     counted(all, "distinct file"), progress.files_known),
         stderr);
  }
  if (all == 0) return;
  const std::string line =
      fmt::format("{} {} of {}{}", filled_bar(done, all, style_), done, all,
                  time_left(std::chrono::steady_clock::now() - start_, done, all));
  if (::isatty(STDERR_FILENO) != 0) {
    show("\r" + padded(line, 70) + (done == all ? "\n" : ""), stderr);
  } else if (done > 0 && done * 10 / all != (done - 1) * 10 / all) {
    show(line + "\n", stderr);
  }
}

int conclude_marking(const classroom::ClassResults& results, const std::filesystem::path& out) {
  const auto blanks = results.blank_totals();
  std::string text = attention_text(results) + changes_text(results.new_changes);
  text += fmt::format("\nMarked {}{}.\n", counted(results.students.size(), "student"),
                      blanks == 0 ? "" : ", with " + counted(blanks, "total") + " left blank");
  const auto name = [&](const std::string& file) {
    text += "  " + terminal_safe_line((out / file).string()) + "\n";
  };
  name("index.html");
  for (const std::string& file : results.files) name(file);
  for (const std::string& advice : results.advice) text += paragraph(advice, style_of(stdout));
  const bool failed = !results.attention_of(AttentionItem::Kind::machine_failure).empty();
  if (failed) text += "Run `mark` again to retry what failed.\n";
  show(text);
  return failed ? kExitFailed : kExitPassed;
}

}  // namespace workbook::cli
