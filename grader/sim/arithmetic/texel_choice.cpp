#include "sim/arithmetic/texel_choice.hpp"

#include <algorithm>

#include <cmath>
#include <functional>
#include <utility>

#include "sim/arithmetic/float_format.hpp"

namespace workbook::sim {
namespace {

constexpr std::int64_t kOutside = -1;

/// The two texels along one axis that a point lies between, and the weight of the second.
struct Neighbours {
  std::array<std::int64_t, 2> texels{};
  std::int32_t weight = 0;
};

std::int64_t addressed(std::int64_t index, std::int64_t size, AddressMode mode) {
  if (index >= 0 && index < size) return index;
  if (mode == AddressMode::border) return kOutside;
  if (mode == AddressMode::clamp) return index < 0 ? 0 : size - 1;
  const std::int64_t period = mode == AddressMode::wrap ? size : 2 * size;
  const std::int64_t within = (index % period + period) % period;
  return within < size ? within : period - 1 - within;
}

/// The floor, of any number.
std::int64_t whole_part(double value) {
  constexpr double kFar = 0x1p60;
  if (std::isnan(value)) return 0;
  const double near = std::clamp(value, -kFar, kFar);
  const auto whole = static_cast<std::int64_t>(near);
  return whole - (near < static_cast<double>(whole) ? 1 : 0);
}

/// A direction, as a face of a cube and coordinates from 0 to 1 on it.
struct FacePoint {
  std::uint32_t face;
  std::array<float, 3> coordinates;
};

FacePoint on_face(std::array<float, 3> direction) {
  const auto [x, y, z] = direction;
  const auto at = [](std::uint32_t face, float major, float s, float t) {
    const float scale = major == 0 ? 0 : 0.5F / std::fabs(major);
    return FacePoint{face + (major < 0 ? 1 : 0), {s * scale + 0.5F, t * scale + 0.5F}};
  };
  if (std::fabs(z) >= std::max(std::fabs(x), std::fabs(y))) return at(4, z, z < 0 ? -x : x, -y);
  if (std::fabs(y) >= std::fabs(x)) return at(2, y, x, y < 0 ? -z : z);
  return at(0, x, x < 0 ? z : -z, -y);
}

/// The reverse, with s and t from -1 to 1.
std::array<float, 3> direction_of(std::uint32_t face, float s, float t) {
  const float sign = face % 2 == 0 ? 1 : -1;
  if (face < 2) return {sign, -t, -sign * s};
  if (face < 4) return {s, sign, sign * t};
  return {sign * s, -t, sign};
}

/// A point in one level of a texture.
class Neighbourhood {
 public:
  Neighbourhood(const TextureDescriptor& texture, const TexturePoint& point, std::uint32_t level,
                bool filters)
      : texture_(texture), level_(texture.storage.level(level)) {
    const TextureStorage& storage = texture.storage;
    std::array<float, 3> coordinates = point.coordinates;
    slice_ = (std::uint64_t{texture.first_layer} + std::min(point.layer, texture.layers - 1)) *
             storage.slices_per_layer();
    if (storage.is_cube()) {
      const FacePoint found = on_face(coordinates);
      face_ = found.face;
      coordinates = found.coordinates;
      crosses_faces_ = texture.seamless != 0 && filters;
    }
    const std::array<std::uint32_t, 3> sizes = {level_.width, level_.height, level_.slices};
    for (std::size_t axis = 0; axis < storage.sampled_axes(); ++axis) {
      axes[axis] = between(coordinates[axis], point.offsets[axis], sizes[axis],
                           mode_of(axis, point.by_index), filters);
    }
  }

  /// Each argument says which of the two neighbours.
  DevicePointer address(int x, int y, int z) const {
    std::int64_t column = axes[0].texels[x], row = axes[1].texels[y];
    std::uint32_t face = face_;
    if (crosses_faces_) {
      cross_edge(face, column, row);
    } else if (column == kOutside || row == kOutside || axes[2].texels[z] == kOutside) {
      return Tap::kBorder;
    }
    return level_.row(row, slice_ + face + axes[2].texels[z]) +
           column * texture_.storage.format.bytes();
  }

  /// Three faces meet at a corner of a cube, so there is no fourth texel.
  bool is_past_corner(int x, int y) const {
    const auto is_past = [&](std::int64_t texel) { return texel < 0 || texel >= level_.width; };
    return crosses_faces_ && is_past(axes[0].texels[x]) && is_past(axes[1].texels[y]);
  }

  std::array<Neighbours, 3> axes;

 private:
  bool is_normalised() const {
    return texture_.normalised_coordinates != 0 || texture_.storage.is_cube() ||
           texture_.storage.levels > 1;
  }

  AddressMode mode_of(std::size_t axis, bool by_index) const {
    if (by_index) return AddressMode::border;
    const AddressMode mode = texture_.address_modes[axis];
    const bool seamless = texture_.seamless != 0 && texture_.storage.is_cube();
    return seamless || (!is_normalised() && mode != AddressMode::border) ? AddressMode::clamp
                                                                         : mode;
  }

  /// A normalised coordinate is cut to fixed point before it is scaled.
  double in_texels(float coordinate, std::int64_t size, AddressMode mode) const {
    if (!is_normalised()) return coordinate;
    const bool repeats = mode == AddressMode::wrap || mode == AddressMode::mirror;
    if (repeats && std::fabs(coordinate) >= 0x1p24F) return 0;
    const double one = size <= 1 << 13 ? 0x1p21 : size <= 1 << 14 ? 0x1p22 : 0x1p23;
    return static_cast<double>(whole_part(coordinate * one)) / one * static_cast<double>(size);
  }

  Neighbours between(float coordinate, std::int32_t offset, std::int64_t size, AddressMode mode,
                     bool filters) const {
    const double texels = in_texels(arithmetic::flushed(coordinate), size, mode);
    if (!filters) {
      const std::int64_t nearest = addressed(whole_part(texels) + offset, size, mode);
      return {{nearest, nearest}};
    }
    const std::int64_t fixed = whole_part(texels * kWholeWeight + 0.5) - kWholeWeight / 2;
    const std::int64_t first = (fixed >> 8) + offset;
    const auto weight = static_cast<std::int32_t>(fixed & (kWholeWeight - 1));
    if (crosses_faces_) return {{first, first + 1}, weight};
    const bool is_clamped = mode == AddressMode::clamp && (first < 0 || first >= size - 1);
    return {{addressed(first, size, mode), addressed(first + 1, size, mode)},
            is_clamped ? 0 : weight};
  }

  /// A texel beyond the edge of a face is the one of the next face that lies in its direction.
  void cross_edge(std::uint32_t& face, std::int64_t& column, std::int64_t& row) const {
    const auto size = static_cast<float>(level_.width);
    const auto centre = [&](std::int64_t index) {
      return static_cast<float>(2 * index + 1) / size - 1;
    };
    const auto texel = [&](float at) {
      return addressed(whole_part(at * size), level_.width, AddressMode::clamp);
    };
    const FacePoint found = on_face(direction_of(face, centre(column), centre(row)));
    face = found.face;
    column = texel(found.coordinates[0]);
    row = texel(found.coordinates[1]);
  }

  const TextureDescriptor& texture_;
  TextureLevel level_;
  std::uint64_t slice_ = 0;
  std::uint32_t face_ = 0;
  bool crosses_faces_ = false;
};

/// Shares `whole` among the neighbours, an axis at a time, so that the parts always add up to it.
void add_taps(const Neighbourhood& near, std::int32_t whole, Taps& taps) {
  const auto share = [](std::int32_t of, std::int32_t weight) {
    return (of * weight + kWholeWeight / 2) / kWholeWeight;
  };
  const auto& [across, down, deep] = near.axes;
  for (int z = 0; z < 2; ++z) {
    const std::int32_t in_slice =
        z == 1 ? share(whole, deep.weight) : whole - share(whole, deep.weight);
    if (in_slice == 0) continue;
    const std::int32_t right = share(in_slice, across.weight), left = in_slice - right;
    const std::int32_t first = share(left, kWholeWeight - down.weight),
                       last = share(right, down.weight);
    std::array<std::int32_t, 4> weights = {first, right - last, left - first, last};
    for (int i = 0; i < 4; ++i) {
      if (!near.is_past_corner(i % 2, i / 2)) continue;
      const std::int32_t spare = std::exchange(weights[i], 0);
      for (int other = 1; other < 4; ++other) weights[i ^ other] += (spare + other - 1) / 3;
    }
    const std::uint32_t plane = taps.count;
    for (int i = 0; i < 4; ++i) {
      if (weights[i] != 0)
        taps.taps[taps.count++] = {near.address(i % 2, i / 2, z), weights[i], plane};
    }
  }
}

/// With 8 bits of fraction.
std::int32_t level_of_detail(const TextureDescriptor& texture, std::optional<float> asked) {
  const auto fixed = [](float level) {
    return whole_part(std::trunc(double{level} * kWholeWeight));
  };
  std::int64_t level = asked ? fixed(*asked) + fixed(texture.level_bias) : 0;
  level = std::max(std::min(level, fixed(texture.most_level)), fixed(texture.least_level));
  return static_cast<std::int32_t>(
      std::clamp<std::int64_t>(level, 0, (texture.storage.levels - 1) * kWholeWeight));
}

}  // namespace

void choose_texels(const TextureDescriptor& texture, const TexturePoint& point, Taps& taps) {
  const bool filters = texture.filters != 0 && !point.by_index;
  const std::int32_t detail =
      texture.storage.levels > 1 ? level_of_detail(texture, point.level) : 0;
  const bool blends =
      texture.blends_levels != 0 && texture.gives_floats() && texture.storage.levels > 1;
  const std::uint32_t level = (detail + (blends ? 0 : kWholeWeight / 2)) / kWholeWeight;
  const std::int32_t coarser = blends ? detail % kWholeWeight : 0;
  const Neighbourhood near(texture, point, level, filters);
  taps.count = 0;
  taps.filtered = filters || blends;
  if (!taps.filtered) {
    taps.taps[taps.count++] = {near.address(0, 0, 0), kWholeWeight, 0};
    return;
  }
  add_taps(near, kWholeWeight - coarser, taps);
  if (coarser != 0) add_taps(Neighbourhood(texture, point, level + 1, filters), coarser, taps);
}

void choose_gathered_texels(const TextureDescriptor& texture, const TexturePoint& point,
                            Taps& taps) {
  const Neighbourhood near(texture, point, 0, true);
  taps.count = 0;
  taps.filtered = false;
  for (const auto& [x, y] : {std::pair{0, 1}, {1, 1}, {1, 0}, {0, 0}})
    taps.taps[taps.count++] = {near.address(x, y, 0), kWholeWeight, 0};
}

float level_for_gradients(const TextureDescriptor& texture, std::array<float, 3> along_x,
                          std::array<float, 3> along_y) {
  const TextureLevel& base = texture.storage.base;
  // The hardware takes no square root: it weighs the components by their order of size.
  const auto length = [&](double of_x, double of_y) {
    std::array<double, 3> sizes = {1.0 * base.width, 1.0 * base.height, 1.0 * base.slices};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double step = std::fabs(of_x * along_x[axis] + of_y * along_y[axis]);
      sizes[axis] *= std::isnan(step) ? 0 : step;
    }
    std::ranges::sort(sizes, std::greater{});
    return sizes[0] + sizes[1] * 11 / 32 + sizes[2] / 4;
  };
  constexpr double kDiagonal = 11.0 / 16;
  return static_cast<float>(std::log2(std::max(
      {length(1, 0), length(0, 1), length(kDiagonal, kDiagonal), length(kDiagonal, -kDiagonal)})));
}

}  // namespace workbook::sim
