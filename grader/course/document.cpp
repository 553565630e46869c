#include "course/document.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/suggestion.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"

namespace workbook {

std::string Node::origin() const {
  return fmt::format("{}:{}{}{}", *file, line, key.empty() ? "" : ": ", key);
}

void Node::fail(const std::string& why) const { throw Error(origin() + ": " + why); }

const std::vector<Node>& Node::entries() const {
  if (kind != Kind::map) fail("expected keys with values, as in `key: value`");
  return children;
}

const Node* Node::find(std::string_view name) const {
  for (const Node& entry : entries()) {
    if (entry.key == name) return &entry;
  }
  return nullptr;
}

const Node& Node::at(std::string_view name) const {
  const Node* found = find(name);
  if (found == nullptr) fail(fmt::format("\"{}\" is missing", name));
  return *found;
}

void Node::allow_only(std::span<const std::string_view> keys) const {
  for (const Node& entry : entries()) {
    if (std::find(keys.begin(), keys.end(), entry.key) != keys.end()) continue;
    const bool cut_at_comma =
        entry.kind == Kind::nothing && entry.key.find(' ') != std::string::npos;
    entry.fail(cut_at_comma ? "unknown key; inside { }, text that holds a comma needs quotes"
                            : "unknown key" + suggestion(entry.key, {keys.begin(), keys.end()}));
  }
}

const std::vector<Node>& Node::items() const {
  if (kind != Kind::list && kind != Kind::nothing) fail("expected a list, as in [a, b]");
  return children;
}

const std::vector<Node>& Node::items_of(std::string_view name) const {
  static const std::vector<Node> none;
  const Node* list = find(name);
  return list == nullptr ? none : list->items();
}

std::span<const Node> Node::one_or_more() const {
  return kind == Kind::list ? std::span<const Node>(children) : std::span<const Node>(this, 1);
}

std::string Node::text() const {
  if (kind == Kind::map)
    fail("expected text; put quotes around text that holds \": \" or starts with {");
  if (kind == Kind::list) fail("expected one value, not a list");
  if (trim(scalar).empty()) fail("the value is missing");
  return std::string(trim(scalar));
}

std::string Node::identifier() const {
  std::string name = text();
  if (!is_identifier(name)) fail(fmt::format("\"{}\" is not a name that C++ allows", name));
  return name;
}

std::size_t Node::choice(std::span<const std::string_view> words) const {
  const std::string word = text();
  const auto found = std::find(words.begin(), words.end(), word);
  if (found == words.end()) {
    fail(fmt::format("\"{}\" is unknown{}", word, suggestion(word, {words.begin(), words.end()})));
  }
  return found - words.begin();
}

double Node::number(double least, double most) const {
  const Expression given = expression();
  if (!given.names.empty()) fail(fmt::format("\"{}\" is not a number", given.text));
  const double value = evaluate(given, nullptr);
  if (value < least || value > most) {
    fail(fmt::format("{} is not between {} and {}", given.text, format_number(least),
                     format_number(most)));
  }
  return value;
}

Expression Node::expression() const { return parse_expression(text(), origin()); }

std::vector<Expression> Node::expressions(std::size_t least, std::size_t most) const {
  std::vector<Expression> all;
  for (const Node& item : one_or_more()) all.push_back(item.expression());
  if (all.size() < least || all.size() > most) {
    fail(least == most ? fmt::format("expected a list of {} values", least)
                       : fmt::format("expected from {} to {} values", least, most));
  }
  return all;
}

TextTemplate Node::text_template() const { return parse_text_template(text(), origin()); }

std::string Node::text_of(std::string_view name) const {
  const Node* found = find(name);
  return found == nullptr ? "" : found->text();
}

Expression Node::expression_of(std::string_view name) const {
  const Node* found = find(name);
  return found == nullptr ? Expression{} : found->expression();
}

TextTemplate Node::text_template_of(std::string_view name) const {
  const Node* found = find(name);
  return found == nullptr ? TextTemplate{} : found->text_template();
}

Node read_versioned_document(const std::filesystem::path& path) {
  constexpr std::size_t kMostBytes = 1 << 20;
  constexpr double kFormat = 1;
  // Text copied from a web page has no-break spaces, which look like the spaces that YAML needs.
  const std::string text = replace_all(read_text(path, kMostBytes), "\u00a0", " ");
  Node root = parse_document(text, shown_path(path));
  if (root.kind == Node::Kind::nothing) root.fail("the file is empty");
  const Node* format = root.find("format");
  if (format == nullptr) root.fail("\"format\" is missing; start the file with `format: 1`");
  if (format->number(1, kLargestExact) != kFormat) {
    format->fail(fmt::format("this grader reads format {}, not {}; update the grader", kFormat,
                             format->text()));
  }
  return root;
}

}  // namespace workbook
