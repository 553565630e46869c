#include "course/lesson_pictures.hpp"

#include <fmt/core.h>
#include <md4c.h>

#include <algorithm>
#include <charconv>
#include <functional>
#include <utility>

#include "process/paths.hpp"
#include "text/decode.hpp"
#include "text/markup.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

namespace fs = std::filesystem;

struct ImageReference {
  std::string address, description;
  std::size_t begin = 0, end = 0;  ///< Of an <img> in the lesson; both 0 for Markdown's own.
  bool in_html_block = false;
};

/// Reads the tag that starts at `begin`.
ImageReference read_img_tag(std::string_view text, std::size_t begin) {
  constexpr std::string_view kSpace = " \t\n";
  ImageReference image{.begin = begin};
  std::size_t at = begin + std::string_view("<img").size();
  const auto pass = [&](std::size_t end) {
    const std::size_t from = std::exchange(at, std::min(end, text.size()));
    return text.substr(from, at - from);
  };
  for (pass(text.find_first_not_of(kSpace, at)); at < text.size() && text[at] != '>';
       pass(text.find_first_not_of(kSpace, at))) {
    const std::string name = lower_case(pass(text.find_first_of(" \t\n=>", at + 1)));
    pass(text.find_first_not_of(kSpace, at));
    if (!text.substr(at).starts_with('=')) continue;
    pass(text.find_first_not_of(kSpace, at + 1));
    const bool quoted = at < text.size() && (text[at] == '"' || text[at] == '\'');
    const std::string_view value = quoted ? pass(text.find(text[at], at + 1)).substr(1)
                                          : pass(text.find_first_of(" \t\n>", at));
    if (quoted) pass(at + 1);
    if (name == "src") image.address = trim(value);
    if (name == "alt") image.description = value;
  }
  pass(at + 1);
  image.end = at;
  return image;
}

/// md4c tells what is HTML and what is code, but leaves tags unread.
struct ImageFinder {
  std::string_view text;
  std::vector<ImageReference> images;
  std::size_t read = 0;  ///< A tag or a comment may run on over several pieces.
  bool in_html_block = false;

  void add_html(std::string_view piece) {
    // md4c's own line ends and indents lie elsewhere.
    if (std::less()(piece.data(), text.data()) ||
        !std::less()(piece.data(), text.data() + text.size()))
      return;
    const std::size_t begin = piece.data() - text.data(), end = begin + piece.size();
    for (std::size_t at = text.find('<', std::max(begin, read)); at < end;
         at = text.find('<', std::max(at + 1, read))) {
      const std::string start = lower_case(text.substr(at, 5));
      if (start.starts_with("<!--")) read = text.find("-->", at);
      if (trim(start) != "<img") continue;
      images.push_back(read_img_tag(text, at));
      images.back().in_html_block = in_html_block;
      read = images.back().end;
    }
  }
};

std::vector<ImageReference> find_images(std::string_view markdown) {
  MD_PARSER parser{};
  parser.flags = MD_FLAG_TABLES;
  parser.enter_block = [](MD_BLOCKTYPE type, void*, void* finder) {
    static_cast<ImageFinder*>(finder)->in_html_block = type == MD_BLOCK_HTML;
    return 0;
  };
  parser.leave_block = [](MD_BLOCKTYPE, void*, void* finder) {
    static_cast<ImageFinder*>(finder)->in_html_block = false;
    return 0;
  };
  parser.enter_span = [](MD_SPANTYPE type, void* detail, void* finder) {
    if (type != MD_SPAN_IMG) return 0;
    const MD_ATTRIBUTE& address = static_cast<MD_SPAN_IMG_DETAIL*>(detail)->src;
    if (address.size > 0)
      static_cast<ImageFinder*>(finder)->images.push_back({{address.text, address.size}});
    return 0;
  };
  parser.leave_span = [](MD_SPANTYPE, void*, void*) { return 0; };
  parser.text = [](MD_TEXTTYPE type, const MD_CHAR* text, MD_SIZE size, void* finder) {
    if (type == MD_TEXT_HTML) static_cast<ImageFinder*>(finder)->add_html({text, size});
    return 0;
  };
  ImageFinder finder{markdown};
  md_parse(markdown.data(), static_cast<MD_SIZE>(markdown.size()), &parser, &finder);
  return finder.images;
}

bool is_on_the_web(const std::string& address) {
  const std::string lower = lower_case(address);
  return lower.starts_with("http:") || lower.starts_with("https:") || lower.starts_with("//") ||
         lower.starts_with("data:");
}

/// As a browser reads it: "my%20plot.png?raw=true" is "my plot.png".
fs::path path_in_address(const std::string& address) {
  const std::string escaped =
      replace_all(address.substr(0, address.find_first_of("?#")), "&amp;", "&");
  std::string path;
  for (std::size_t i = 0; i < escaped.size(); ++i) {
    unsigned char code = 0;
    const char* digits = escaped.data() + i + 1;
    const bool coded = escaped[i] == '%' && i + 2 < escaped.size() &&
                       std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2 && code != 0;
    path += coded ? static_cast<char>(code) : escaped[i];
    if (coded) i += 2;
  }
  return fs::path(path).lexically_normal();
}

/// Empty for a picture that goes wherever the cell goes.
std::string picture_problem(const fs::path& path, const fs::path& folder) {
  const bool leaves = path.is_absolute() || (!path.empty() && *path.begin() == "..");
  std::error_code unreadable;
  if (!leaves && !is_regular_file(folder / path, unreadable)) return "is missing";
  if (leaves || !lies_within(folder / path, folder))
    return "lies outside the cell's folder, so no handout has it: move it there";
  return "";
}

}  // namespace

Lesson read_lesson(const CellRef& cell) {
  Lesson lesson;
  if (!exists(cell.lesson)) return lesson;
  const std::string text = read_text(cell.lesson);
  std::size_t copied = 0;
  for (const ImageReference& image : find_images(text)) {
    if (image.address.empty() || is_on_the_web(image.address)) continue;
    const fs::path path = path_in_address(image.address);
    if (const std::string problem = picture_problem(path, cell.folder); !problem.empty()) {
      std::string sentence = fmt::format("the picture {} {}", image.address, problem);
      if (std::count(lesson.problems.begin(), lesson.problems.end(), sentence) == 0)
        lesson.problems.push_back(std::move(sentence));
      continue;
    }
    lesson.pictures[image.address] = cell.folder / path;
    if (image.end == 0) continue;
    // Only a blank line ends a block of HTML.
    lesson.markdown += fmt::format(
        "{0}{1}![{2}](<{3}>){1}", text.substr(copied, image.begin - copied),
        image.in_html_block ? "\n\n" : "", markdown_escaped(image.description), image.address);
    copied = image.end;
  }
  lesson.markdown += text.substr(copied);
  return lesson;
}

}  // namespace workbook
