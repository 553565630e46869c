// A YAML file as a tree whose every value knows its place, so that errors can name it.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "course/expression.hpp"

namespace workbook {

/// Each reader throws Error, with the file, line and field, when the value is of another kind.
struct Node {
  enum class Kind { nothing, scalar, list, map };
  Kind kind = Kind::nothing;
  std::string scalar;
  std::vector<Node> children;  ///< A map's are in the file's order, each with its `key`.
  std::string key;             ///< An item of a list has the list's.
  std::shared_ptr<const std::string> file;
  int line = 1;

  /// Such as "cells/x/cell.yaml:7: size".
  std::string origin() const;
  [[noreturn]] void fail(const std::string& why) const;

  const std::vector<Node>& entries() const;
  const Node* find(std::string_view name) const;
  const Node& at(std::string_view name) const;
  void allow_only(std::span<const std::string_view> keys) const;

  const std::vector<Node>& items() const;
  /// The items of the list under `name`, if there is one.
  const std::vector<Node>& items_of(std::string_view name) const;
  /// A list's items, or this value alone.
  std::span<const Node> one_or_more() const;

  std::string text() const;
  std::string identifier() const;
  /// The position of this word among `words`.
  std::size_t choice(std::span<const std::string_view> words) const;
  double number(double least, double most) const;
  Expression expression() const;
  std::vector<Expression> expressions(std::size_t least, std::size_t most) const;
  TextTemplate text_template() const;

  /// Empty when this map has no `name`.
  std::string text_of(std::string_view name) const;
  Expression expression_of(std::string_view name) const;
  TextTemplate text_template_of(std::string_view name) const;
};

/// With aliases and merges expanded. Throws Error for bad YAML, a repeated key, or too much.
Node parse_document(const std::string& text, const std::string& file);

/// Reads a map whose `format` this grader knows.
Node read_versioned_document(const std::filesystem::path& path);

}  // namespace workbook
