// Diagnoses from a relation that holds between what was expected and what came out.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <set>

#include "grading/diagnosis/evidence.hpp"

namespace workbook::diagnosis {
namespace {

/// Fewer different values than this could fit a pattern by chance.
constexpr std::size_t kLeastSamples = 4;

/// The value that a hypothesis predicts for an element, if it predicts one.
using Prediction = std::function<std::optional<double>(std::size_t index)>;

bool agrees(double got, double predicted, double expected) {
  // Near the prediction, and far nearer to it than to the right answer.
  const double distance = std::abs(got - predicted);
  const double scale = std::abs(predicted) + std::abs(expected);
  return distance <= 1e-5 * scale && distance * 2 < std::abs(got - expected);
}

/// Whether the hypothesis predicts at least half of the wrong elements, and all of those rightly.
bool explains(const Evidence& evidence, const Prediction& predict) {
  const OutputMap& output = evidence.output;
  std::set<double> samples;
  std::size_t agreed = 0;
  for (const std::size_t index : evidence.wrong) {
    const std::optional<double> predicted = predict(index);
    if (!predicted) continue;
    if (!agrees(output.got[index], *predicted, output.expected[index])) return false;
    if (samples.size() < kLeastSamples) samples.insert(*predicted);
    ++agreed;
  }
  return samples.size() >= kLeastSamples && agreed * 2 >= evidence.wrong.size();
}

/// Whether each wrong element holds the right answer of the element that `source` names.
bool moved(const Evidence& evidence, const std::function<std::size_t(std::size_t)>& source) {
  return explains(evidence, [&](std::size_t index) -> std::optional<double> {
    const std::size_t from = source(index);
    if (!evidence.is_data(from)) return std::nullopt;
    return evidence.output.expected[from];
  });
}

std::string shifted(const Evidence& evidence) {
  const char* name = evidence.output.name.c_str();
  for (const std::int64_t step : {1, -1}) {
    if (moved(evidence, [&](std::size_t i) { return i + step; })) {
      return fmt::format("Off by one: {0}[i] holds the value that belongs in {0}[i {1} 1].", name,
                         step > 0 ? '+' : '-');
    }
    if (moved(evidence, [&](std::size_t i) { return i + step * evidence.output.shape.x; })) {
      return fmt::format("Off by one row: each row of {} holds what belongs in the row {} it.",
                         name, step > 0 ? "after" : "before");
    }
  }
  return "";
}

std::string rearranged(const Evidence& evidence) {
  const Dim3 shape = evidence.output.shape;
  const Sides& data = evidence.data;
  const auto across = [&](std::size_t i) {
    const Dim3 at = shape.position(i);
    return at.y < shape.x ? shape.flat({at.y, at.x, at.z}) : SIZE_MAX;
  };
  const auto by_columns = [&](std::size_t i) {
    return shape.flat(
        {static_cast<std::uint32_t>(i / data[1]), static_cast<std::uint32_t>(i % data[1]), 0});
  };
  if (shape.y > 1 && (moved(evidence, across) || (shape.z == 1 && moved(evidence, by_columns)))) {
    return "The axes are swapped: the right values are there, with rows and columns exchanged.";
  }
  if (moved(evidence, [&](std::size_t i) { return i - 2 * (i % shape.x) + data[0] - 1; })) {
    return shape.y > 1 ? "Each row holds the right values in the opposite order."
                       : "The right values are there, in the opposite order.";
  }
  return "";
}

std::string first_block_repeated(const Evidence& evidence) {
  if (evidence.launch == nullptr || evidence.output.shape.y > 1) return "";
  const std::uint32_t threads = evidence.launch->block.x;
  if (!moved(evidence, [&](std::size_t i) { return i % threads; })) return "";
  return "Every block wrote the first block's answers. Does a read use threadIdx.x where it needs "
         "the global index?";
}

/// A kernel that reads rows `width` apart, not `pitch`, gets some elements of earlier rows. Checks
/// that `row` holds exactly that many of their results, and adds the number to `samples`.
bool row_read_packed(const Evidence& evidence, std::uint64_t row, std::size_t& samples) {
  const OutputMap& output = evidence.output;
  const std::uint64_t width = evidence.data[0];
  const std::uint64_t pitch = output.shape.x;
  std::set<double> held;
  for (std::uint64_t i = row * pitch; i < row * pitch + width; ++i) {
    if (!std::isnan(output.got[i])) held.insert(output.got[i]);
  }
  std::size_t due = 0;
  for (std::uint64_t i = row * width; i < std::min((row + 1) * width, row * pitch); ++i) {
    if (evidence.is_data(i)) ++due;
  }
  std::size_t found = 0;
  for (std::uint64_t i = 0; i < row * pitch; ++i) {
    if (evidence.is_data(i) && held.contains(static_cast<float>(output.expected[i]))) ++found;
  }
  samples += found;
  return found == due;
}

std::string rows_read_packed(const Evidence& evidence) {
  constexpr std::uint64_t kRowsTried = 8;
  const Dim3 shape = evidence.output.shape;
  if (shape.x == evidence.data[0] || evidence.wrong.front() < shape.x) return "";
  std::size_t samples = 0;
  for (std::uint64_t row = 1; row < std::min<std::uint64_t>(shape.y, kRowsTried); ++row) {
    if (!row_read_packed(evidence, row, samples)) return "";
  }
  if (samples < kLeastSamples) return "";
  return fmt::format(
      "The first row is right, and later rows hold values from the rows before them. Does a read "
      "ignore the pitch? Rows lie {} elements apart, not {}.",
      shape.x, evidence.data[0]);
}

std::string update_misapplied(const Evidence& evidence) {
  const OutputMap& output = evidence.output;
  if (output.before.size() != output.got.size()) return "";
  const auto applied = [&](double times) {
    return explains(evidence, [&](std::size_t i) {
      return output.before[i] + times * (output.expected[i] - output.before[i]);
    });
  };
  const auto multiplied_again = [&](std::size_t i) {
    return output.expected[i] * output.expected[i] / output.before[i];
  };
  if (applied(0)) return "The wrong elements were stored again with the values they had before.";
  if (applied(2) || explains(evidence, multiplied_again)) {
    return "The update was applied twice to each wrong element.";
  }
  if (explains(evidence, [&](std::size_t i) { return output.expected[i] - output.before[i]; })) {
    return fmt::format("The old value of {} is left out: it was replaced, not added to.",
                       output.name);
  }
  return "";
}

/// Whole numbers that are off by multiples of a power of two have overflowed a narrower type.
std::string wrapped_around(const Evidence& evidence) {
  const OutputMap& output = evidence.output;
  // Large floats differ by such multiples anyway, but are never odd.
  const auto is_odd = [&](std::size_t i) { return std::abs(std::fmod(output.got[i], 2)) == 1; };
  if (std::none_of(evidence.wrong.begin(), evidence.wrong.end(), is_odd)) return "";
  for (const int bits : {32, 16, 8}) {
    std::set<double> samples;
    const auto wraps = [&](std::size_t i) {
      if (samples.size() < kLeastSamples) samples.insert(output.got[i]);
      const double error = output.got[i] - output.expected[i];
      return error != 0 && std::fmod(error, std::ldexp(1, bits)) == 0;
    };
    if (!std::all_of(evidence.wrong.begin(), evidence.wrong.end(), wraps)) continue;
    if (bits < 32 && samples.size() < kLeastSamples) return "";
    return fmt::format(
        "Each wrong element is off by a multiple of 2^{0}, as when a step on the way overflows "
        "{0} bits.",
        bits);
  }
  return "";
}

std::string not_a_number(const Evidence& evidence) {
  const auto is_nan = [&](std::size_t i) { return std::isnan(evidence.output.got[i]); };
  if (!std::all_of(evidence.wrong.begin(), evidence.wrong.end(), is_nan)) return "";
  return "NaN spreads from an earlier step that has no answer, such as 0 / 0, the root of a "
         "negative "
         "number, or infinity minus or over infinity.";
}

std::string miscomputed(const Evidence& evidence) {
  const OutputMap& output = evidence.output;
  const auto all_wrong = [&](auto&& holds) {
    return std::all_of(evidence.wrong.begin(), evidence.wrong.end(), holds);
  };
  if (evidence.wrong.size() < kLeastSamples) return "";
  const std::size_t first = evidence.wrong.front();
  if (all_wrong([&](std::size_t i) { return output.got[i] == output.got[first]; })) {
    return fmt::format("Every wrong element holds the same value, {:.9g}.", output.got[first]);
  }
  if (all_wrong([&](std::size_t i) { return output.got[i] == std::trunc(output.expected[i]); })) {
    return "The fractions are cut off. Does the value pass through an int?";
  }
  const double factor = output.got[first] / output.expected[first];
  if (std::abs(factor - 1) > 1e-3 &&
      explains(evidence, [&](std::size_t i) { return factor * output.expected[i]; })) {
    return fmt::format("Each wrong element is {:.4g} times what it should be.", factor);
  }
  const double offset = output.got[first] - output.expected[first];
  const auto same_offset = [&](std::size_t i) {
    return std::abs(output.got[i] - output.expected[i] - offset) <= 1e-3 * std::abs(offset);
  };
  if (all_wrong(same_offset)) {
    return fmt::format("Each wrong element is too {} by {:.4g}.", offset > 0 ? "large" : "small",
                       std::abs(offset));
  }
  return "";
}

/// States where in their blocks the wrong elements lie, when that is the same in every block.
std::string block_edges_wrong(const Evidence& evidence) {
  if (evidence.launch == nullptr || evidence.output.shape.y > 1) return "";
  const std::size_t threads = evidence.launch->block.x;
  const std::size_t elements = evidence.output.states.size();
  const std::size_t first = evidence.wrong.front();
  if (elements < 2 * threads || first == 0 || first >= threads) return "";
  std::size_t next = 0;
  for (std::size_t i = 0; i < elements; ++i) {
    const bool is_wrong = next < evidence.wrong.size() && evidence.wrong[next] == i;
    if (is_wrong != (i % threads >= first)) return "";
    next += is_wrong;
  }
  if (first * 2 < threads) return "";
  return fmt::format("In every block, only the last {} of its {} elements went wrong.",
                     threads - first, threads);
}

}  // namespace

std::string from_values(const Evidence& evidence) {
  const OutputMap& output = evidence.output;
  if (evidence.wrong.empty() || output.got.size() != output.states.size() ||
      output.expected.size() != output.states.size()) {
    return "";
  }
  for (const auto hypothesis :
       {not_a_number, update_misapplied, shifted, rearranged, first_block_repeated,
        rows_read_packed, block_edges_wrong, wrapped_around, miscomputed}) {
    if (std::string cause = hypothesis(evidence); !cause.empty()) return cause;
  }
  return "";
}

}  // namespace workbook::diagnosis
