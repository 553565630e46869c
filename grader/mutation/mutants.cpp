#include "mutation/mutants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <set>
#include <utility>

#include "mutation/outline.hpp"

namespace workbook::mutation {
namespace {

using Replacement = std::pair<std::string_view, std::string_view>;

constexpr Replacement kOperatorChanges[] = {
    {"<", "<="},  {"<=", "<"},  {">", ">="}, {">=", ">"},   {"==", "!="}, {"!=", "=="},
    {"+", "-"},   {"-", "+"},   {"*", "+"},  {"/", "*"},    {"%", "/"},   {"<<", ">>"},
    {">>", "<<"}, {"&", "|"},   {"|", "&"},  {"^", "|"},    {"+=", "="},  {"-=", "="},
    {"*=", "+="}, {"/=", "-="}, {"|=", "="}, {"<<=", "+="}, {">>=", "-="}};

/// A finite guess stands in for each infinity.
constexpr Replacement kNameChanges[] = {{"__syncthreads", "__syncwarp"},
                                        {"INFINITY", "1e4f"},
                                        {"FLT_MAX", "1e4f"},
                                        {"HUGE_VALF", "1e4f"},
                                        {"INT_MAX", "10000"},
                                        {"INT_MIN", "(-10000)"},
                                        {"double", "float"},
                                        {"int64_t", "int"},
                                        {"uint64_t", "unsigned"}};

/// What each atomic stores, in terms of the `old` value and its argument `v`.
constexpr Replacement kAtomicStores[] = {{"atomicAdd", "old + v"},
                                         {"atomicSub", "old - v"},
                                         {"atomicMin", "v < old ? v : old"},
                                         {"atomicMax", "v > old ? v : old"},
                                         {"atomicAnd", "old & v"},
                                         {"atomicOr", "old | v"},
                                         {"atomicXor", "old ^ v"},
                                         {"atomicExch", "v"},
                                         {"atomicInc", "old >= v ? 0 : old + 1"},
                                         {"atomicCAS", "old == v ? (w, ...) : old"}};

class Mutator {
 public:
  explicit Mutator(std::string_view source) : code_(source) {}

  std::vector<Mutant> make(const UsualArguments& usual) {
    for (const TokenRange value : code_.constants()) mutate_tokens(value);
    for (const FunctionOutline& function : code_.functions()) {
      function_ = &function;
      mutate_tokens(function.body);
      for (const TokenRange statement : code_.simple_statements(function.body))
        add(statement, "", "nothing");
      narrow_sums();
      mistake_parameters();
      if (function.name == usual.entry) hard_code_parameters(usual.by_position);
    }
    std::stable_sort(mutants_.begin(), mutants_.end(),
                     [](const Mutant& a, const Mutant& b) { return a.line < b.line; });
    std::map<std::string, int> namesakes;
    for (Mutant& mutant : mutants_) {
      if (const int count = ++namesakes[mutant.name]; count > 1)
        mutant.name += fmt::format(" #{}", count);
    }
    return std::move(mutants_);
  }

 private:
  void mutate_tokens(TokenRange range) {
    for (std::size_t at = range.first; at < range.end; ++at) {
      if (function_ != nullptr && code_.token(at).in_directive) continue;
      if (code_.token(at).kind == CppToken::Kind::number) change_number(at);
      if (code_.is_binary_operator(at)) change_word(at, kOperatorChanges);
      change_word(at, kNameChanges);
      drop_condition(at);
      change_axis(at);
      if (code_.text(at) == "<<<") swap_grid_and_block(at);
      if (code_.text(at) == "long" && code_.text(at + 1) == "long") add({at, at + 2}, "int");
      if (code_.text(at + 1) != "(") continue;
      drop_bound(at);
      make_atomic_plain(at);
      cut_loop_short(at);
    }
  }

  template <std::size_t kCount>
  void change_word(std::size_t at, const Replacement (&changes)[kCount]) {
    for (const auto& [from, to] : changes) {
      if (code_.text(at) == from) add({at, at + 1}, std::string(to));
    }
  }

  void change_number(std::size_t at) {
    if (code_.is(at - 2, {"__align__", "alignas"})) return;
    std::string digits(code_.text(at));
    std::erase(digits, '\'');
    const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
    char* suffix = nullptr;
    if (!hex && digits.find_first_of(".eE") != std::string::npos) {
      const double value = std::strtod(digits.c_str(), &suffix);
      add({at, at + 1}, fmt::format("{:#}{}", value == 0 ? 1 : 2 * value, suffix));
      return;
    }
    const unsigned long long value = std::strtoull(digits.c_str(), &suffix, 0);
    if (hex) {  // A mask, which loses its highest lane.
      add({at, at + 1}, fmt::format("{:#x}{}", value >> 1, suffix));
      return;
    }
    add({at, at + 1}, fmt::format("{}{}", value + 1, suffix));
    if (value > 0) add({at, at + 1}, fmt::format("{}{}", value - 1, suffix));
  }

  void drop_condition(std::size_t at) {
    if (code_.is(at, {"&&", "||"}) && code_.is_binary_operator(at)) {
      const char* neutral = code_.text(at) == "&&" ? "true" : "false";
      add(code_.left_operand(at), neutral);
      add(code_.right_operand(at), neutral);
    } else if (code_.text(at) == "?") {
      add(code_.left_operand(at), "true");
    } else if (code_.text(at) == "if" && code_.text(at + 1) == "(") {
      add({at + 2, code_.partner(at + 1)}, "true");
    }
  }

  /// Only of the sizes, since cases with square blocks hide that, and any case shows a wrong index.
  void change_axis(std::size_t at) {
    if (!code_.is(at, {"blockDim", "gridDim"}) || code_.text(at + 1) != ".") return;
    add({at + 2, at + 3}, code_.text(at + 2) == "x" ? "y" : "x");
  }

  void swap_grid_and_block(std::size_t open) {
    const std::vector<TokenRange> arguments = code_.pieces(open, ",");
    if (arguments.size() < 2) return;
    add({arguments[0].first, arguments[1].end},
        code_.spelling(arguments[1]) + ", " + code_.spelling(arguments[0]));
  }

  void drop_bound(std::size_t call) {
    if (!code_.is(call, {"min", "max", "fmin", "fmax", "fminf", "fmaxf", "abs", "fabs", "fabsf"}))
      return;
    const std::size_t first = code_.text(call - 1) == "::" ? call - 2 : call;
    for (const TokenRange argument : code_.pieces(call + 1, ",")) {
      const std::string kept = code_.spelling(argument);
      add({first, code_.partner(call + 1) + 1}, "(" + kept + ")", kept);
    }
  }

  void make_atomic_plain(std::size_t call) {
    for (const auto& [atomic, stored] : kAtomicStores) {
      if (code_.text(call) != atomic) continue;
      add({call, call + 1},
          fmt::format("[](auto* p, auto v, auto... w) {{ auto old = *p; *p = {}; return old; }}",
                      stored),
          "not atomic");
    }
  }

  /// A first round and a later one are the least that a test of a loop needs. A third shows
  /// whether what is carried from round to round adds up.
  void cut_loop_short(std::size_t loop) {
    if (code_.text(loop) != "for") return;
    const std::vector<TokenRange> parts = code_.pieces(loop + 1, ";");
    if (parts.size() != 3 || parts[1].first == parts[1].end) return;
    const TokenRange changed{loop, parts[1].end};
    add_named(changed,
              fmt::format("for (int rounds_ = 0, once_ = 1; once_; once_ = 0) "
                          "for ({}; ({}) && rounds_++ < 2",
                          code_.spelling(parts[0]), code_.spelling(parts[1])),
              description(parts[1], "at most 2 rounds"));
  }

  void narrow_sums() {
    std::set<std::string_view> sums;
    for (const TokenRange statement : code_.simple_statements(function_->body)) {
      if (code_.text(statement.first) == "++") sums.insert(code_.text(statement.first + 1));
      if (code_.is(statement.first + 1, {"+=", "++"})) sums.insert(code_.text(statement.first));
    }
    for (std::size_t at = function_->whole.first; at < function_->whole.end; ++at) {
      if (code_.text(at) != "int" || code_.is_type_word(at - 1)) continue;
      if (!sums.contains(code_.text(at + 1)) && code_.text(at - 1) != "__shared__") continue;
      add({at, at + 1}, "short");
      add({at, at + 1}, "unsigned short");
    }
  }

  /// Its type, if it is a named value and no pointer or reference.
  std::optional<std::string> value_type(TokenRange parameter) const {
    if (parameter.end < parameter.first + 2) return std::nullopt;
    for (std::size_t at = parameter.first; at < parameter.end; ++at) {
      if (!code_.is_name(at)) return std::nullopt;
    }
    return code_.spelling({parameter.first, parameter.end - 1});
  }

  /// Puts the next parameter of the same type in the place of each use, as `height` for `width`.
  void mistake_parameters() {
    std::map<std::string, std::vector<std::string_view>> by_type;
    for (const TokenRange parameter : function_->parameters) {
      if (const auto type = value_type(parameter))
        by_type[*type].push_back(code_.text(parameter.end - 1));
    }
    for (const auto& [type, names] : by_type) {
      for (std::size_t at = function_->body.first; at < function_->body.end; ++at) {
        const auto name = std::find(names.begin(), names.end(), code_.text(at));
        if (name == names.end() || names.size() == 1 || code_.is(at - 1, {".", "->"})) continue;
        add({at, at + 1}, std::string(name + 1 == names.end() ? names.front() : name[1]));
      }
    }
  }

  void hard_code_parameters(const std::map<std::size_t, double>& values) {
    const TokenRange body = function_->body;
    for (const auto& [position, value] : values) {
      if (position >= function_->parameters.size()) continue;
      const TokenRange parameter = function_->parameters[position];
      if (!value_type(parameter)) continue;
      add_named({body.first - 1, body.end + 1},
                fmt::format("{{ {{ {} = {}; {} }}", code_.spelling(parameter), value,
                            text_of({body.first, body.end + 1})),
                fmt::format("{{{} => hard-coded}}", code_.text(parameter.end - 1)));
    }
  }

  std::string_view text_of(TokenRange range) const {
    return workbook::text_of({&code_.token(range.first), range.end - range.first});
  }

  std::string description(TokenRange changed, const std::string& shown) const {
    const TokenRange line = code_.lines_of(changed);
    const auto gap = [&](std::size_t at) {
      return at != line.first && at != line.end && code_.has_space_before(at) ? " " : "";
    };
    return fmt::format("{}{}{{{} => {}}}{}{}", code_.spelling({line.first, changed.first}),
                       gap(changed.first), code_.spelling(changed), shown, gap(changed.end),
                       code_.spelling({changed.end, line.end}));
  }

  void add(TokenRange changed, const std::string& replacement, const std::string& shown = "") {
    if (changed.first >= changed.end) return;
    add_named(changed, replacement, description(changed, shown.empty() ? replacement : shown));
  }

  void add_named(TokenRange changed, const std::string& replacement, const std::string& name) {
    std::string source(code_.source());
    const CppToken& first = code_.token(changed.first);
    source.replace(first.offset, text_of(changed).size(), " " + replacement + " ");
    if (!sources_.insert(source).second) return;
    mutants_.push_back({.name = function_ == nullptr ? name : function_->name + ": " + name,
                        .line = first.line,
                        .source = std::move(source),
                        .device_only = function_ != nullptr && function_->device_only});
  }

  Outline code_;
  const FunctionOutline* function_ = nullptr;  ///< That is being mutated.
  std::set<std::string> sources_;
  std::vector<Mutant> mutants_;
};

}  // namespace

std::vector<Mutant> mutants_of(std::string_view source, const UsualArguments& usual) {
  return Mutator(source).make(usual);
}

}  // namespace workbook::mutation
