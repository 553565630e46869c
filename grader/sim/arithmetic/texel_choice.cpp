#include "sim/arithmetic/texel_choice.hpp"

#include <algorithm>
#include <cmath>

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
    const float scale = 0.5F / std::fabs(major);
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
    const bool is_line = storage.shape == TextureShape::line ||
                         storage.shape == TextureShape::layered_lines ||
                         storage.shape == TextureShape::linear_memory;
    const std::size_t count = is_line ? 1 : storage.shape == TextureShape::volume ? 3 : 2;
    for (std::size_t axis = 0; axis < count; ++axis) {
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

  Neighbours between(float coordinate, std::int32_t offset, std::int64_t size, AddressMode mode,
                     bool filters) const {
    const double texels =
        is_normalised() ? double{coordinate} * static_cast<double>(size) : coordinate;
    if (!filters) {
      const std::int64_t nearest = addressed(whole_part(texels) + offset, size, mode);
      return {{nearest, nearest}};
    }
    const std::int64_t fixed = whole_part(texels * kWholeWeight + 0.5) - kWholeWeight / 2;
    const std::int64_t first = (fixed >> 8) + offset;
    const auto weight = static_cast<std::int32_t>(fixed & (kWholeWeight - 1));
    if (crosses_faces_) return {{first, first + 1}, weight};
    return {{addressed(first, size, mode), addressed(first + 1, size, mode)}, weight};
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
  const auto part = [](std::int32_t of, std::int32_t weight, int side) {
    const std::int32_t second = (of * weight + kWholeWeight / 2) / kWholeWeight;
    return side == 1 ? second : of - second;
  };
  for (int z = 0; z < 2; ++z) {
    const std::int32_t in_slice = part(whole, near.axes[2].weight, z);
    for (int x = 0; x < 2 && in_slice != 0; ++x) {
      const std::int32_t in_column = part(in_slice, near.axes[0].weight, x);
      for (int y = 0; y < 2 && in_column != 0; ++y) {
        const std::int32_t weight =
            x == 1 ? part(in_column, near.axes[1].weight, y)
                   : part(in_column, kWholeWeight - near.axes[1].weight, 1 - y);
        if (weight != 0) taps.taps[taps.count++] = {near.address(x, y, z), weight};
      }
    }
  }
}

/// With 8 bits of fraction.
std::int32_t level_of_detail(const TextureDescriptor& texture, float asked) {
  if (texture.storage.levels == 1) return 0;
  const auto fixed = [](float level) { return whole_part(double{level} * kWholeWeight); };
  std::int64_t level = fixed(asked) + fixed(texture.level_bias);
  level = std::max(std::min(level, fixed(texture.most_level)), fixed(texture.least_level));
  return static_cast<std::int32_t>(
      std::clamp<std::int64_t>(level, 0, (texture.storage.levels - 1) * kWholeWeight));
}

}  // namespace

void choose_texels(const TextureDescriptor& texture, const TexturePoint& point, Taps& taps) {
  const bool filters = texture.filters != 0 && !point.by_index &&
                       texture.storage.shape != TextureShape::linear_memory;
  const std::int32_t detail = level_of_detail(texture, point.level);
  const bool blends = texture.blends_levels != 0 && texture.gives_floats();
  const std::uint32_t level = (detail + (blends ? 0 : kWholeWeight / 2)) / kWholeWeight;
  const std::int32_t coarser = blends ? detail % kWholeWeight : 0;
  taps.count = 0;
  add_taps(Neighbourhood(texture, point, level, filters), kWholeWeight - coarser, taps);
  if (coarser != 0) add_taps(Neighbourhood(texture, point, level + 1, filters), coarser, taps);
}

void choose_gathered_texels(const TextureDescriptor& texture, const TexturePoint& point,
                            Taps& taps) {
  const Neighbourhood near(texture, point, 0, true);
  taps.count = 0;
  for (const auto& [x, y] : {std::pair{0, 1}, {1, 1}, {1, 0}, {0, 0}})
    taps.taps[taps.count++] = {near.address(x, y, 0), kWholeWeight};
}

float level_for_gradients(const TextureDescriptor& texture, std::array<float, 3> along_x,
                          std::array<float, 3> along_y) {
  const TextureLevel& base = texture.storage.base;
  const auto length = [&](std::array<float, 3> step) {
    return std::hypot(double{step[0]} * base.width, double{step[1]} * base.height,
                      double{step[2]} * base.slices);
  };
  return static_cast<float>(std::log2(std::max(length(along_x), length(along_y))));
}

}  // namespace workbook::sim
