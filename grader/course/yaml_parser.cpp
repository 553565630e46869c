// Builds a Node tree from yaml-cpp's events. Its own tree would hide repeated keys and alias bombs.
#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "course/document.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

constexpr std::size_t kMostYamlValues = 200'000;
constexpr std::size_t kMostYamlDepth = 32;

std::size_t expanded_size(const Node& node) {
  constexpr std::size_t kBytesAsOneValue = 64;
  std::size_t size = 1 + (node.scalar.size() + node.key.size()) / kBytesAsOneValue;
  for (const Node& child : node.children) size += expanded_size(child);
  return size;
}

bool has_open_parenthesis(const Node& node) {
  return std::count(node.scalar.begin(), node.scalar.end(), '(') >
         std::count(node.scalar.begin(), node.scalar.end(), ')');
}

/// Inside [ ] and { }, YAML cuts `ceil_div(n, 256)` at its comma. This joins the pieces again.
/// In a map, each later piece has come as a key with no value.
std::vector<Node> rejoin_calls(std::vector<Node> children, bool is_map) {
  constexpr std::size_t kLongestCall = 1000;
  const std::size_t stride = is_map ? 2 : 1;
  std::vector<Node> joined;
  for (std::size_t i = 0; i < children.size(); i += stride) {
    const bool is_piece = children[i].kind == Node::Kind::scalar &&
                          (!is_map || children[i + 1].kind == Node::Kind::nothing);
    if (is_piece && !joined.empty() && joined.back().scalar.size() < kLongestCall &&
        has_open_parenthesis(joined.back())) {
      joined.back().scalar += ", " + children[i].scalar;
      continue;
    }
    for (std::size_t j = i; j < i + stride; ++j) joined.push_back(std::move(children[j]));
  }
  return joined;
}

void give_key(Node& node, const std::string& key) {
  node.key = key;
  if (node.kind != Node::Kind::list) return;
  for (Node& item : node.children) give_key(item, key);
}

/// From keys and values in turn. Keys of its own win over those merged with `<<`.
std::vector<Node> pair_up(std::vector<Node> children) {
  constexpr std::size_t kLongestKey = 200;
  std::vector<Node> entries, merged;
  std::set<std::string> keys;
  for (std::size_t i = 0; i < children.size(); i += 2) {
    const Node& key = children[i];
    Node& value = children[i + 1];
    if (key.kind != Node::Kind::scalar || key.scalar.size() > kLongestKey) {
      key.fail("a key must be a short, plain word; put quotes around text that starts with {");
    }
    give_key(value, key.scalar);
    value.line = key.line;
    if (!keys.insert(key.scalar).second) value.fail("this key is given twice");
    (key.scalar == "<<" ? merged : entries).push_back(std::move(value));
  }
  for (const Node& merge : merged) {
    for (const Node& source : merge.one_or_more()) {
      for (const Node& entry : source.entries()) {
        if (keys.insert(entry.key).second) entries.push_back(entry);
      }
    }
  }
  return entries;
}

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(const std::string& file) : file_(std::make_shared<std::string>(file)) {
    root.file = file_;
  }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(start(Node::Kind::nothing, mark), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Node place = start(Node::Kind::nothing, mark);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) place.fail("an alias lies inside its own anchor");
    count(expanded_size(found->second), place);
    add(found->second, YAML::NullAnchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = start(Node::Kind::scalar, mark);
    if (tag.size() > 1 && tag.front() == '!')
      node.fail("put quotes around text that starts with !");
    node.scalar = value;
    add(std::move(node), anchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(start(Node::Kind::list, mark), anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(start(Node::Kind::map, mark), anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  Node root;

 private:
  struct Unfinished {
    Node node;
    YAML::anchor_t anchor;
    bool flow;
  };

  void count(std::size_t values, const Node& place) {
    values_ += values;
    if (values_ > kMostYamlValues) {
      place.fail(fmt::format("with its aliases expanded, the file holds more than {} values",
                             kMostYamlValues));
    }
  }

  Node start(Node::Kind kind, const YAML::Mark& mark) {
    Node node{.kind = kind, .file = file_, .line = mark.line + 1};
    count(1, node);
    return node;
  }

  void open(Node node, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    if (unfinished_.size() == kMostYamlDepth) node.fail("lists and maps are nested too deeply");
    unfinished_.push_back({std::move(node), anchor, style == YAML::EmitterStyle::Flow});
  }

  void close() {
    Unfinished done = std::move(unfinished_.back());
    unfinished_.pop_back();
    std::vector<Node>& children = done.node.children;
    const bool is_map = done.node.kind == Node::Kind::map;
    if (done.flow) children = rejoin_calls(std::move(children), is_map);
    if (is_map) children = pair_up(std::move(children));
    add(std::move(done.node), done.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = node;
    if (unfinished_.empty()) {
      root = std::move(node);
    } else {
      unfinished_.back().node.children.push_back(std::move(node));
    }
  }

  std::shared_ptr<const std::string> file_;
  std::vector<Unfinished> unfinished_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t values_ = 0;
};

/// yaml-cpp takes a tab in the indentation for something else, and fails later or not at all.
void refuse_tab_indents(const std::string& text, const std::string& file) {
  std::istringstream lines(text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::size_t content = line.find_first_not_of(" \t");
    if (line.starts_with('\t') && content != std::string::npos && line[content] != '#') {
      throw Error(
          fmt::format("{}:{}: YAML is indented with spaces, and this is a tab", file, number));
    }
  }
}

}  // namespace

Node parse_document(const std::string& text, const std::string& file) {
  if (text.find('\0') != std::string::npos) throw Error(file + ": this is not a text file");
  refuse_tab_indents(text, file);
  std::istringstream stream(text);
  TreeBuilder builder(file), rest(file);
  try {
    YAML::Parser parser(stream);
    parser.HandleNextDocument(builder);
    parser.HandleNextDocument(rest);
  } catch (const YAML::Exception& error) {
    throw Error(fmt::format("{}:{}: bad YAML: {}; check the indentation, brackets and quotes", file,
                            error.mark.line + 1, error.msg));
  }
  if (rest.root.kind != Node::Kind::nothing) rest.root.fail("a second YAML document starts here");
  return std::move(builder.root);
}

}  // namespace workbook
