#include "report/terminal/layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr std::size_t kTabStop = 4;

/// Removes one character or one colour code from `text`, and returns the columns that it takes.
std::size_t take_glyph(std::string_view& text) {
  if (!text.starts_with("\x1b[")) return columns_of(take_character(text));
  text.remove_prefix(std::min(text.find('m'), text.size() - 1) + 1);
  return 0;
}

struct AsciiForm {
  std::u32string_view symbols;
  char in_figure;
  const char* in_prose = nullptr;
};

constexpr AsciiForm kAsciiForms[] = {
    {U"─━═–−", '-'},       {U"—", '-', "--"},    {U"│┃║┆┊╎", '|'},    {U"█■●▓▇▆▅▄▃▂▁▀▌▐◆", '#'},
    {U"▒", '%'},           {U"░", ':'},          {U"□○◦◇", 'o'},      {U"·⋅", '.'},
    {U"•", '*'},           {U"×✗✘╳", 'x'},       {U"÷╱↗↙", '/'},      {U"╲↘↖", '\\'},
    {U"→⇒▶►▸", '>', "->"}, {U"←◀◄", '<', "<-"},  {U"↑▲", '^'},        {U"↓▼", 'v'},
    {U"↔", '-', "<->"},    {U"≤", '<', "<="},    {U"≥", '>', ">="},   {U"≠", '#', "!="},
    {U"≈", '~'},           {U"±", '+', "+/-"},   {U"…⋯", '.', "..."}, {U"⋮", ':'},
    {U"‘’′", '\''},        {U"“”", '"'},         {U"✓✔", '+'},        {U"µμ", 'u'},
    {U"°", ' ', "deg "},   {U"√", 'V', "sqrt "}, {U"∞", '8', "inf"},  {U"Σ∑", 'S', "sum "},
};

constexpr std::u32string_view kSuperscripts = U"⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿˣ";
constexpr std::string_view kSuperscriptsInAscii = "0123456789-nx";

void append_as_ascii(std::string& text, char32_t character, char32_t previous, bool figure) {
  constexpr std::size_t kNone = std::u32string_view::npos;
  if (const std::size_t power = kSuperscripts.find(character); power != kNone) {
    if (!figure && kSuperscripts.find(previous) == kNone) text += '^';
    text += kSuperscriptsInAscii[power];
    return;
  }
  for (const AsciiForm& form : kAsciiForms) {
    if (form.symbols.find(character) == kNone) continue;
    text += figure || form.in_prose == nullptr ? std::string(1, form.in_figure) : form.in_prose;
    return;
  }
  const bool box_drawing = character >= 0x2500 && character <= 0x257F;
  append_character(text, box_drawing ? U'+' : character);
}

/// Gathers words into lines. A word may have several colours, as in "(`x`)".
class LineFiller {
 public:
  LineFiller(const Style& style, const Margin& margin) : style_(style), margin_(margin) {}

  void add(const Span& span) {
    const std::string text = displayable(span.text, style_);
    for (std::size_t start = 0; start < text.size();) {
      const std::size_t stop = std::min(text.find_first_of(" \n", start), text.size());
      const std::string_view piece = std::string_view(text).substr(start, stop - start);
      word_ += style_.paint(span.colour, piece);
      if (stop < text.size()) end_word();
      if (stop < text.size() && text[stop] == '\n') end_line();
      start = stop + 1;
    }
  }

  std::string finish() {
    end_word();
    if (!line_.empty()) end_line();
    return lines_;
  }

 private:
  const std::string& margin() const { return lines_.empty() ? margin_.first : margin_.rest; }

  void end_word() {
    if (word_.empty()) return;
    const std::size_t needed = display_width(margin() + line_ + " " + word_);
    if (!line_.empty() && needed > static_cast<std::size_t>(style_.width)) end_line();
    line_ += line_.empty() ? word_ : " " + word_;
    word_.clear();
  }

  void end_line() {
    lines_ += (line_.empty() ? "" : margin() + replace_all(line_, kUnbreakableSpace, " ")) + "\n";
    line_.clear();
  }

  const Style& style_;
  const Margin& margin_;
  std::string lines_, line_, word_;
};

}  // namespace

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += take_glyph(text);
  return width;
}

std::string padded(std::string_view text, std::size_t width) {
  return std::string(text) + std::string(width - std::min(width, display_width(text)), ' ');
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

std::string clipped(std::string_view line, std::size_t width, const Style& style) {
  if (display_width(line) <= width) return std::string(line);
  const std::string_view ellipsis = style.glyph("…", "...");
  std::size_t used = display_width(ellipsis);
  std::string_view rest = line;
  for (std::string_view next = rest; !next.empty(); rest = next) {
    used += take_glyph(next);
    if (used > width) break;
  }
  const std::string_view kept = line.substr(0, line.size() - rest.size());
  const bool painted = kept.find('\x1b') != std::string_view::npos;
  return fmt::format("{}{}{}", kept, painted ? "\x1b[0m" : "", ellipsis);
}

std::vector<std::string> folded(std::string_view line, std::size_t width) {
  std::vector<std::string> pieces(1);
  std::string_view colour;
  for (std::size_t used = 0; !line.empty();) {
    const std::string_view before = line;
    const std::size_t columns = take_glyph(line);
    const std::string_view glyph = before.substr(0, before.size() - line.size());
    if (glyph.starts_with('\x1b')) colour = glyph;
    if (used + columns > width && used > 0) {
      if (!colour.empty()) pieces.back() += "\x1b[0m";
      pieces.emplace_back(colour);
      used = 0;
    }
    pieces.back() += glyph;
    used += columns;
  }
  return pieces;
}

std::string displayable(std::string_view text, const Style& style, bool figure) {
  const std::string safe = terminal_safe(text);
  std::string shown;
  std::size_t column = 0;
  char32_t previous = 0;
  for (std::string_view rest = safe; !rest.empty();) {
    const char32_t character = take_character(rest);
    const std::size_t width = character == U'\t' ? kTabStop - column % kTabStop : 1;
    if (character == U'\t') {
      shown.append(width, ' ');
    } else if (style.unicode || character < 0x80) {
      append_character(shown, character);
    } else {
      append_as_ascii(shown, character, previous, figure);
    }
    previous = character;
    column = character == U'\n' ? 0 : column + width;
  }
  return shown;
}

std::string wrapped(const std::vector<Span>& spans, const Style& style, const Margin& margin) {
  LineFiller filler(style, margin);
  for (const Span& span : spans) filler.add(span);
  return filler.finish();
}

std::string paragraph(std::string_view text, const Style& style, std::size_t indent,
                      Colour colour) {
  const std::string margin(indent, ' ');
  return wrapped({{std::string(text), colour}}, style, {margin, margin});
}

std::string filled_bar(std::size_t done, std::size_t all, const Style& style) {
  const std::size_t width = std::min<std::size_t>(all, style.width / 4);
  const std::size_t full = done == 0 ? 0 : std::max<std::size_t>(1, done * width / all);
  return "[" + style.paint(Colour::good, repeated(style.glyph("█", "#"), full)) +
         style.paint(Colour::faint, repeated(style.glyph("·", "."), width - full)) + "]";
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace workbook
