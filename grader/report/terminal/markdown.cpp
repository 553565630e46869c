#include "report/terminal/markdown.hpp"

#include <fmt/core.h>
#include <md4c.h>

#include <algorithm>
#include <utility>

#include "course/lesson_pictures.hpp"
#include "report/terminal/highlight.hpp"
#include "report/terminal/html_text.hpp"
#include "report/terminal/table.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

std::string attribute_text(const MD_ATTRIBUTE& attribute) {
  return attribute.size == 0 ? "" : std::string(attribute.text, attribute.size);
}

using PictureFiles = decltype(Lesson::pictures);

class MarkdownRenderer {
 public:
  MarkdownRenderer(const Style& style, std::size_t indent, const PictureFiles& pictures)
      : style_(style),
        pictures_(pictures),
        margins_{{std::string(indent, ' '), std::string(indent, ' ')}} {}

  void enter(MD_BLOCKTYPE type, void* detail) {
    end_prose();  // The items of a tight list hold text outside any paragraph.
    switch (type) {
      case MD_BLOCK_QUOTE: {
        const std::string bar = style_.paint(Colour::faint, style_.glyph("│", "|")) + " ";
        separate();
        margins_.push_back({bar, bar});
        break;
      }
      case MD_BLOCK_UL:
        begin_list({.tight = static_cast<MD_BLOCK_UL_DETAIL*>(detail)->is_tight != 0});
        break;
      case MD_BLOCK_OL: {
        const auto* list = static_cast<MD_BLOCK_OL_DETAIL*>(detail);
        begin_list({.tight = list->is_tight != 0, .numbered = true, .next = list->start});
        break;
      }
      case MD_BLOCK_LI:
        begin_item();
        break;
      case MD_BLOCK_H:
        colours_.push_back(Colour::accent);
        break;
      case MD_BLOCK_TH:
        colours_.push_back(Colour::strong);
        break;
      case MD_BLOCK_TR:
        rows_.emplace_back();
        break;
      default:
        break;
    }
  }

  void leave(MD_BLOCKTYPE type, void* detail) {
    switch (type) {
      case MD_BLOCK_QUOTE:
      case MD_BLOCK_LI:
        end_prose();
        margins_.pop_back();
        break;
      case MD_BLOCK_UL:
      case MD_BLOCK_OL:
        lists_.pop_back();
        break;
      case MD_BLOCK_H:
        end_heading(static_cast<MD_BLOCK_H_DETAIL*>(detail)->level);
        break;
      case MD_BLOCK_CODE:
        end_code(attribute_text(static_cast<MD_BLOCK_CODE_DETAIL*>(detail)->lang));
        break;
      case MD_BLOCK_HTML:
        spans_ = {{without_tags(take_text()), Colour::strong}};
        break;
      case MD_BLOCK_HR:
        add_lines(style_.paint(Colour::faint, rule("─", "-", 20)));
        break;
      case MD_BLOCK_TH:
        colours_.pop_back();
        [[fallthrough]];
      case MD_BLOCK_TD:
        rows_.back().push_back(std::exchange(spans_, {}));
        break;
      case MD_BLOCK_TABLE:
        add_lines(render_table(std::exchange(rows_, {}), narrowed(), ""));
        break;
      default:
        break;
    }
    end_prose();
    if (type != MD_BLOCK_LI && (lists_.empty() || !lists_.back().tight)) gap_due_ = true;
  }

  void enter(MD_SPANTYPE type) {
    const bool emphasis = type == MD_SPAN_EM || type == MD_SPAN_IMG;
    colours_.push_back(type == MD_SPAN_CODE ? Colour::code
                       : emphasis           ? Colour::italic
                                            : Colour::strong);
    if (type == MD_SPAN_CODE && !style_.colour) add_text("`");
    if (type == MD_SPAN_IMG) add_text("[picture: ");
  }

  void leave(MD_SPANTYPE type, void* detail) {
    if (type == MD_SPAN_CODE && !style_.colour) add_text("`");
    if (type == MD_SPAN_IMG) add_text("]");
    colours_.pop_back();
    if (type == MD_SPAN_IMG)
      add_place(attribute_text(static_cast<MD_SPAN_IMG_DETAIL*>(detail)->src));
    if (type != MD_SPAN_A) return;
    const std::string address = attribute_text(static_cast<MD_SPAN_A_DETAIL*>(detail)->href);
    if (spans_.empty() || spans_.back().text != address) {
      spans_.push_back({" (" + address + ")", Colour::faint});
    }
  }

  void add(MD_TEXTTYPE type, std::string_view text) {
    if (type == MD_TEXT_SOFTBR) return add_text(" ");
    if (type == MD_TEXT_BR) return add_text("\n");
    add_text(type == MD_TEXT_ENTITY ? entity_text(text) : std::string(text));
  }

  const std::string& result() const { return result_; }

 private:
  struct List {
    bool tight = false, numbered = false;
    unsigned next = 1;
  };

  void add_text(std::string text) {
    spans_.push_back({std::move(text), colours_.empty() ? Colour::plain : colours_.back()});
  }

  void add_place(const std::string& address) {
    if (address.starts_with("data:")) return;
    const auto file = pictures_.find(address);
    const std::string place = file == pictures_.end() ? address : shown_path(file->second);
    spans_.push_back({" (" + replace_all(place, " ", kUnbreakableSpace) + ")", Colour::faint});
  }

  std::string take_text() {
    std::string text;
    for (const Span& span : std::exchange(spans_, {})) text += span.text;
    return text;
  }

  std::string rule(std::string_view fancy, std::string_view ascii, std::size_t width) const {
    return repeated(style_.glyph(fancy, ascii), width);
  }

  std::string margin() const {
    std::string text;
    for (const Margin& margin : margins_) text += margin.first;
    return text;
  }

  Style narrowed() const {
    Style style = style_;
    style.width = std::min(style.width, Style{}.width) - static_cast<int>(display_width(margin()));
    return style;
  }

  void add_line(const std::string& line) {
    const std::string whole = margin() + line;
    result_ += whole.substr(0, whole.find_last_not_of(' ') + 1) + "\n";
  }

  void separate() {
    if (std::exchange(gap_due_, false) && !result_.empty()) add_line("");
  }

  void add_lines(std::string_view lines, const std::string& indent = "") {
    for (const std::string& line : split_lines(lines)) {
      separate();
      add_line(indent + line);
      for (Margin& margin : margins_) margin.first = margin.rest;
    }
  }

  void end_prose() { add_lines(wrapped(std::exchange(spans_, {}), narrowed())); }

  void begin_list(List list) {
    separate();
    lists_.push_back(list);
  }

  void begin_item() {
    separate();
    List& list = lists_.back();
    const std::string marker = list.numbered ? fmt::format("{}. ", list.next++)
                                             : fmt::format("{} ", style_.glyph("•", "-"));
    margins_.push_back({marker, std::string(display_width(marker), ' ')});
  }

  void end_heading(unsigned level) {
    colours_.pop_back();
    const std::string heading = wrapped(std::exchange(spans_, {}), narrowed());
    const std::size_t width = display_width(heading.substr(0, heading.find('\n')));
    add_lines(heading);
    if (level == 1) add_lines(style_.paint(Colour::accent, rule("═", "=", width)));
    if (level > 1 && !style_.colour) add_lines(rule("─", "-", width));
  }

  void end_code(const std::string& language) {
    const bool cuda = language == "cuda" || language == "cu" || language == "cpp" ||
                      language == "c++" || language == "c";
    const std::string text = take_text();
    const std::string lines = cuda ? highlighted(text, style_) : displayable(text, style_, true);
    std::size_t widest = 0;
    for (const std::string& line : split_lines(lines))
      widest = std::max(widest, display_width(line));
    const int spare = narrowed().width - static_cast<int>(widest);
    const std::size_t room =
        std::max<int>(1, style_.width - static_cast<int>(display_width(margin())));
    for (const std::string& line : split_lines(lines)) {
      add_lines(join(folded(line, room), "\n") + "\n", std::string(std::clamp(spare, 0, 4), ' '));
    }
  }

  const Style& style_;
  const PictureFiles& pictures_;
  std::string result_;
  std::vector<Margin> margins_;
  std::vector<List> lists_;
  std::vector<Colour> colours_;
  std::vector<Span> spans_;
  std::vector<TableRow> rows_;
  bool gap_due_ = false;
};

MarkdownRenderer& renderer_at(void* context) { return *static_cast<MarkdownRenderer*>(context); }

std::string rendered(std::string_view markdown, const Style& style, std::size_t indent,
                     const PictureFiles& pictures) {
  MD_PARSER parser{};
  // Without HTML spans, "kernel<<<blocks, threads>>>" and "vector<float>" stay as they are typed.
  parser.flags = MD_FLAG_TABLES | MD_FLAG_NOHTMLSPANS;
  parser.enter_block = [](MD_BLOCKTYPE type, void* detail, void* context) {
    renderer_at(context).enter(type, detail);
    return 0;
  };
  parser.leave_block = [](MD_BLOCKTYPE type, void* detail, void* context) {
    renderer_at(context).leave(type, detail);
    return 0;
  };
  parser.enter_span = [](MD_SPANTYPE type, void*, void* context) {
    renderer_at(context).enter(type);
    return 0;
  };
  parser.leave_span = [](MD_SPANTYPE type, void* detail, void* context) {
    renderer_at(context).leave(type, detail);
    return 0;
  };
  parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* context) {
    renderer_at(context).add(type, {text, size});
    return 0;
  };
  MarkdownRenderer renderer(style, indent, pictures);
  md_parse(markdown.data(), static_cast<MD_SIZE>(markdown.size()), &parser, &renderer);
  return renderer.result();
}

}  // namespace

std::string render_markdown(std::string_view markdown, const Style& style, std::size_t indent) {
  return rendered(markdown, style, indent, {});
}

std::string render_lesson(const CellRef& cell, const Style& style) {
  if (!exists(cell.lesson))
    throw Error(fmt::format("{} has no lesson: there is no {}", cell.id, shown_path(cell.lesson)));
  const Lesson lesson = read_lesson(cell);
  return rendered(lesson.markdown, style, 0, lesson.pictures);
}

}  // namespace workbook
