#include "mutation/wider_cases.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <set>

#include "course/random.hpp"
#include "course/spec_words.hpp"
#include "grading/range_check.hpp"
#include "mutation/domain.hpp"
#include "process/isolation.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook::mutation {
namespace {

/// Limits on a case's threads and array accesses. Only a case that goes beyond all of the cell's
/// own may be large, since every survivor runs every case.
constexpr std::uint64_t kSmallWork = 60'000, kLargeWork = 1'400'000;
constexpr int kMixtures = 40;

bool is_derived(const Variable& variable) {
  return variable.kind == Variable::Kind::fixed && !variable.expressions[0].names.empty();
}

void set_value(Variable& variable, double value) {
  variable.kind = Variable::Kind::fixed;
  variable.expressions = {literal(value)};
}

std::string yaml_scalar(const Expression& expression) {
  const bool plain = expression.text.find_first_of(",:?!&|>") == std::string::npos;
  return plain ? expression.text : '"' + expression.text + '"';
}

std::string fill_item(const Fill& fill) {
  std::vector<std::string> keys;
  if (fill.low)
    keys.push_back(fmt::format("random: [{}, {}]", yaml_scalar(fill.low), yaml_scalar(fill.high)));
  if (fill.step) keys.push_back("step: " + yaml_scalar(fill.step));
  if (fill.pattern != Fill::Pattern::any)
    keys.push_back(fmt::format("pattern: {}", spec::kPatterns[static_cast<int>(fill.pattern) - 1]));
  return "{" + join(keys, ", ") + "}";
}

class WiderCases {
 public:
  WiderCases(const Cell& cell, const Reference& reference, std::uint64_t seed)
      : cell_(cell), reference_(reference), seed_(seed), domain_(cell, seed) {
    for (const Case& each : cell.cases) {
      if (!each.gpu_only) own_.push_back(&each);
    }
  }

  std::vector<Case> make() {
    const Case& typical = typical_case();
    const Case smallest = frozen(typical, Draw::lowest);
    for (std::size_t i = 0; i < smallest.variables.size(); ++i) vary_variable(smallest, i);
    for (const Draw draw : {Draw::lowest, Draw::seeded}) vary_inputs(frozen(typical, draw));
    const auto simple = static_cast<std::ptrdiff_t>(found_.size());
    Random random(derive_seed(seed_, "mixtures"));
    for (int i = 0; i < kMixtures; ++i) add_mixture(random);

    const auto smaller = [](const auto& a, const auto& b) { return a.first < b.first; };
    std::stable_sort(found_.begin(), found_.begin() + simple, smaller);
    std::stable_sort(found_.begin() + simple, found_.end(), smaller);
    std::vector<Case> cases;
    cases.reserve(found_.size());
    for (auto& each : found_) cases.push_back(std::move(each.second));
    return cases;
  }

 private:
  /// A case of random size is the likeliest to stay valid at another size.
  const Case& typical_case() const {
    const auto drawn = [](const Case* each) {
      return std::count_if(each->variables.begin(), each->variables.end(), [](const Variable& v) {
        return v.kind != Variable::Kind::fixed || is_derived(v);
      });
    };
    return **std::max_element(own_.rbegin(), own_.rend(),
                              [&](const Case* a, const Case* b) { return drawn(a) < drawn(b); });
  }

  /// With its draws made, and without the values that suit only its own sizes.
  Case frozen(const Case& source, Draw draw) const {
    const Values values = plan_case(cell_, source, seed_, draw).values;
    Case copy{.variables = source.variables, .fills = source.fills};
    for (Variable& variable : copy.variables) {
      if (!is_derived(variable)) set_value(variable, values.at(variable.name));
    }
    std::erase_if(copy.fills, [](const auto& fill) { return fill.second.values.has_value(); });
    for (auto& fill : copy.fills) fill.second.plants.clear();
    return copy;
  }

  std::optional<CasePlan> plan_of(const Case& candidate) const {
    try {
      return plan_case(cell_, candidate, seed_);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  void vary_variable(const Case& base, std::size_t index) {
    const std::string& name = base.variables[index].name;
    const std::optional<CasePlan> plan = plan_of(base);
    if (!plan || is_derived(base.variables[index])) return;
    for (const double value : domain_.values_for(name, plan->values)) {
      Case candidate = base;
      set_value(candidate.variables[index], value);
      const bool beyond = value > domain_.greatest(name);
      // Still greater values could only take longer to refuse.
      if (!add(std::move(candidate), beyond ? kLargeWork : kSmallWork) && beyond) return;
    }
  }

  void vary_inputs(const Case& base) {
    const std::optional<CasePlan> plan = plan_of(base);
    if (!plan) return;
    for (const Parameter& input : cell_.parameters) {
      for (const Fill& fill : domain_.fills_for(input, *plan)) {
        Case candidate = base;
        candidate.fills[input.name] = fill;
        add(std::move(candidate), 4 * kSmallWork);
      }
    }
  }

  void add_mixture(Random& random) {
    constexpr double kGreatestMixed = 1025;
    const auto pick = [&](const auto& choices) {
      return choices[random.whole(0, static_cast<std::int64_t>(choices.size()) - 1)];
    };
    Case candidate = frozen(*pick(own_), Draw::seeded);
    for (Variable& variable : candidate.variables) {
      const std::optional<CasePlan> plan = plan_of(candidate);
      if (!plan) return;
      if (is_derived(variable) || random.whole(0, 2) == 0) continue;
      std::vector<double> values = domain_.values_for(variable.name, plan->values);
      std::erase_if(values, [&](double value) { return value > kGreatestMixed; });
      if (!values.empty()) set_value(variable, pick(values));
    }
    const std::optional<CasePlan> plan = plan_of(candidate);
    if (!plan) return;
    for (const Parameter& input : cell_.parameters) {
      const std::vector<Fill> fills = domain_.fills_for(input, *plan);
      if (!fills.empty() && random.whole(0, 1) == 0) candidate.fills[input.name] = pick(fills);
    }
    add(std::move(candidate), kSmallWork);
  }

  /// Returns false only for a case that is too large.
  bool add(Case candidate, std::uint64_t most_work) {
    if (!tried_.insert(case_item(candidate)).second) return true;
    do {
      candidate.name = fmt::format("wider {}", ++last_number_);
    } while (cell_.find_case(candidate.name) != nullptr);
    const std::optional<CasePlan> plan = plan_of(candidate);
    if (!plan) return true;
    const std::uint64_t threads = cell_.host_entry ? 0 : plan->grid.count() * plan->block.count();
    if (threads > most_work || plan->bytes / sizeof(double) > most_work) return false;
    const std::string refusal = screen(candidate, most_work - threads);
    if (refusal.empty()) found_.emplace_back(plan->bytes + threads, std::move(candidate));
    return refusal != kTooLarge;
  }

  /// In a process of its own: on inputs that its author never meant, a reference may crash or hang.
  std::string screen(const Case& candidate, std::uint64_t most_work) const {
    std::string refusal;
    run_isolated({.count = 1,
                  .time_limit = [](std::size_t) { return std::chrono::seconds(10); },
                  .work =
                      [&](std::size_t) {
                        ::close(STDERR_FILENO);
                        const Workload workload =
                            make_workload(cell_, reference_, candidate, seed_);
                        if (workload.work > most_work) throw Error(kTooLarge);
                        if (!is_in_ranges(workload)) throw Error("out of range");
                      },
                  .ended = [&](std::size_t, const std::string& failure) { refusal = failure; }});
    return refusal;
  }

  static constexpr const char* kTooLarge = "too large";

  const Cell& cell_;
  const Reference& reference_;
  std::uint64_t seed_;
  Domain domain_;
  std::vector<const Case*> own_;
  std::set<std::string> tried_;
  std::vector<std::pair<std::uint64_t, Case>> found_;  ///< Each with its size.
  int last_number_ = 0;
};

}  // namespace

std::vector<Case> wider_cases(const Cell& cell, const Reference& reference, std::uint64_t seed) {
  return WiderCases(cell, reference, seed).make();
}

std::string case_item(const Case& wider) {
  std::vector<std::string> keys = {"name: " + wider.name};
  for (const Variable& variable : wider.variables)
    keys.push_back(variable.name + ": " + yaml_scalar(variable.expressions[0]));
  for (const auto& [name, fill] : wider.fills) keys.push_back(name + ": " + fill_item(fill));
  return "- {" + join(keys, ", ") + "}";
}

}  // namespace workbook::mutation
