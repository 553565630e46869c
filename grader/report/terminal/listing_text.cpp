#include "report/terminal/listing_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "report/profile_summary.hpp"
#include "report/terminal/layout.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr std::size_t kListingGutter = 8;

/// A long instruction is wrapped, since its last operands matter as much as its first.
std::string instructions_text(std::string_view language, const std::vector<std::string>& code,
                              Colour colour, std::size_t indent, const Style& style) {
  const std::string margin(indent + kListingGutter, ' '), blank(std::size("SASS "), ' ');
  std::string label = style.paint(Colour::faint, padded(language, blank.size())), text;
  for (const std::string& instruction : code) {
    text += code_line(instruction, colour,
                      {margin + std::exchange(label, blank), margin + blank + "    "}, style);
  }
  return text;
}

std::string kernel_listing_text(const KernelListing& listing, const report::SourceLines& sources,
                                std::size_t indent, const Style& style) {
  std::string text = code_line("The code of " + listing.kernel, Colour::strong,
                               {std::string(indent, ' '), std::string(indent + 4, ' ')}, style);
  std::string file;
  for (const LineCode& line : listing.lines) {
    std::string heading = fmt::format("{:>5} | {}", "", report::kNoLineText);
    if (line.where.line != 0) {
      if (std::exchange(file, line.where.file) != line.where.file)
        text += paragraph(terminal_safe_line(file), style, indent + 2, Colour::faint);
      heading =
          fmt::format("{:>5} | {}", line.where.line, displayable(sources.at(line.where), style));
    }
    text += style.paint(Colour::strong,
                        clipped(std::string(indent, ' ') + heading, style.width, style)) +
            "\n";
    text += instructions_text("PTX", line.ptx, Colour::plain, indent, style);
    text += instructions_text("SASS", line.sass, Colour::code, indent, style);
  }
  return text;
}

}  // namespace

std::string code_line(std::string_view code, Colour colour, const Margin& margin,
                      const Style& style) {
  const int room = std::max(style.width - static_cast<int>(display_width(margin.rest)), 1);
  std::vector<std::string> words = split_words(displayable(code, style));
  for (std::string& word : words) word = join(folded(word, room), " ");
  return wrapped({{join(words, " "), colour}}, style, margin);
}

std::string listings_text(const std::vector<KernelListing>& listings,
                          const std::map<std::string, std::string>& texts, std::size_t indent,
                          const Style& style) {
  const report::SourceLines sources(texts);
  std::string text;
  std::set<std::string> notes;
  for (const KernelListing& listing : listings) {
    text += "\n" + kernel_listing_text(listing, sources, indent, style);
    notes.insert(listing.why_no_sass.empty()
                     ? "Each SASS instruction begins with its address, which gives their order."
                     : listing.why_no_sass);
  }
  for (const std::string& note : notes)
    text += "\n" + paragraph(note, style, indent, Colour::faint);
  return text;
}

}  // namespace workbook
