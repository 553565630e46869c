#include "grading/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "course/random.hpp"
#include "grading/scalars.hpp"

namespace workbook {
namespace {

double draw_value(Random& random, const FillRange& range) {
  if (range.step == 0) return random.real(range.low, range.high);
  const auto steps = static_cast<std::int64_t>((range.high - range.low) / range.step);
  return range.low + static_cast<double>(random.whole(0, steps)) * range.step;
}

std::vector<double> patterned_values(Fill::Pattern pattern, std::size_t count,
                                     const FillRange& range, Random& random) {
  std::vector<double> values(count);
  if (pattern == Fill::Pattern::permutation) {
    std::iota(values.begin(), values.end(), 0.0);
    // Not std::shuffle, whose result differs from one library to another.
    for (std::size_t i = count - 1; i > 0; --i) {
      std::swap(values[i], values[random.whole(0, static_cast<std::int64_t>(i))]);
    }
    return values;
  }
  for (double& value : values) value = draw_value(random, range);
  std::sort(values.begin(), values.end());
  if (pattern == Fill::Pattern::offsets) {
    values.back() = range.high;
    values.front() = range.low;
  }
  return values;
}

void store_values(Bytes& bytes, const ElementType& type, const std::vector<double>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Field& field = type.fields[i % type.fields.size()];
    store_scalar(&bytes[i / type.fields.size() * type.bytes + field.offset], field.scalar,
                 values[i]);
  }
}

void draw_field(Bytes& bytes, std::uint32_t stride, const Field& field, const FillRange& range,
                Random& random) {
  std::byte* const start = bytes.data();
  const std::size_t size = bytes.size();
  if (field.scalar == Scalar::f32) {  // The large arrays are floats.
    for (std::size_t at = field.offset; at < size; at += stride) {
      const auto value = static_cast<float>(draw_value(random, range));
      std::memcpy(start + at, &value, sizeof value);
    }
    return;
  }
  for (std::size_t at = field.offset; at < size; at += stride) {
    store_scalar(start + at, field.scalar, draw_value(random, range));
  }
}

}  // namespace

Bytes make_input(const Parameter& parameter, const ArrayShape& shape, const CasePlan& plan) {
  if (!parameter.is_filled() || shape.elements() == 0) return {};
  const ElementType& type = parameter.type;
  Bytes bytes(shape.elements() * type.bytes);
  const Fill& fill = plan.fill_of(parameter);
  Random random(derive_seed(plan.seed, "array " + parameter.name));
  if (parameter.is_variable()) {
    store_values(bytes, type, {plan.values.at(parameter.name)});
  } else if (fill.values) {
    store_values(bytes, type, *fill.values);
  } else if (fill.pattern != Fill::Pattern::any) {
    const FillRange range = plan.range_of(parameter, type.fields[0].scalar);
    store_values(bytes, type, patterned_values(fill.pattern, shape.elements(), range, random));
  } else {
    for (const Field& field : type.fields) {
      draw_field(bytes, type.bytes, field, plan.range_of(parameter, field.scalar), random);
    }
  }
  for (const PlantedValue& planted : plan.planted_in(parameter, shape.elements())) {
    for (std::uint64_t i = planted.first; i < shape.elements(); i += planted.stride)
      store_scalar(&bytes[i * type.bytes], type.fields[0].scalar, planted.value);
  }
  return bytes;
}

}  // namespace workbook
