#include "grading/pictures.hpp"

#include <png.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "storage/error.hpp"
#include "text/data_uri.hpp"

namespace workbook {
namespace {

constexpr std::uint64_t kLongestPictureSide = 512, kMostPicturePixels = 1 << 16;

using Rgba = std::array<std::uint8_t, 4>;
/// The key in page/assets/pictures.css has the same colours.
constexpr Rgba kBlankPixel{}, kRightPixel{0, 0, 0, 255}, kHaloPixel{130, 40, 40, 255},
    kUnwrittenPixel{255, 0, 255, 255}, kNanPixel{0, 255, 255, 255};

std::uint64_t squares_over(std::uint64_t length, std::uint64_t step) {
  return (length + step - 1) / step;
}

/// Where a pixel's values lie in the array, and where its slice lies in the picture.
struct PictureLayout {
  explicit PictureLayout(const PictureSource& source) {
    std::vector<std::uint32_t> extents = source.extents;
    channels = source.channels;
    for (const std::uint32_t extent : extents) values *= extent;
    values *= channels;
    if (values == 0) return;
    const bool may_be_colour = channels == 1 && extents.size() > 2;
    if (may_be_colour && (extents[0] == 3 || extents[0] == 4)) {
      channels = extents[0];
      extents.erase(extents.begin());
    } else if (may_be_colour && extents[2] == 3) {
      channels = 3;
      planar = true;
    }
    width = extents[0];
    height = extents[1];
    samples = channels == 3 || channels == 4 ? channels : 1;
    slices = values / (width * height * samples);
    columns =
        std::clamp<std::uint64_t>(std::ceil(std::sqrt(1.0 * slices * height / width)), 1, slices);
  }

  std::uint64_t index(std::uint64_t slice, std::uint64_t pixel, std::uint64_t sample) const {
    const std::uint64_t area = width * height, plane = slice * samples + sample;
    return planar ? plane * area + pixel
                  : (plane / channels * area + pixel) * channels + plane % channels;
  }

  std::uint64_t values = 1, width = 0, height = 0, channels = 1, slices = 1, columns = 1;
  std::uint64_t samples = 1;  ///< Of a pixel. A fourth is judged, but not drawn.
  bool planar = false;
};

/// The mean colour of some pixels.
struct Shade {
  std::array<double, 3> sums{};
  std::array<std::uint32_t, 3> counts{};
  bool has_nan = false;

  void add(std::uint64_t sample, double value, const Pictures& range) {
    if (std::isnan(value)) {
      has_nan = true;
    } else if (sample < sums.size()) {
      // In halves, since the whole range of a double would overflow.
      sums[sample] +=
          std::clamp((value / 2 - range.black / 2) / (range.white / 2 - range.black / 2), 0.0, 1.0);
      ++counts[sample];
    }
  }

  Rgba colour(bool grey) const {
    if (has_nan) return kNanPixel;
    if (counts == decltype(counts){}) return kBlankPixel;
    Rgba colour = kRightPixel;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const std::size_t sample = grey ? 0 : i;
      if (counts[sample] > 0) colour[i] = std::lround(255 * sums[sample] / counts[sample]);
    }
    return colour;
  }
};

/// The pixels of the array that one pixel of a picture stands for. Any fault among them shows.
struct Patch {
  Shade expected, actual;
  double difference = 0;
  bool used = false, wrong = false, unwritten = false;
};

struct Patches {
  std::uint64_t width = 0, height = 0;
  std::vector<Patch> all;
};

void choose_range(const PictureSource& source, const PictureLayout& layout, Pictures& pictures) {
  double least = HUGE_VAL, most = -HUGE_VAL;
  for (std::uint64_t i = 0; i < layout.values; ++i) {
    if (layout.samples == 4 && i % 4 == 3) continue;
    if (source.state(i) == ElementState::padding) continue;
    const double value = source.expected(i);
    if (!std::isfinite(value)) continue;
    least = std::min(least, value);
    most = std::max(most, value);
  }
  if (source.white > 0 && most != 1) {  // A mask of 0 and 1 would be all black.
    pictures.white = source.white;
  } else if (least < 0 || most > 1) {
    pictures.black = least < most ? least : std::min(least, 0.0);
    pictures.white = least < most ? most : std::max(most, 0.0);
  }
}

void add_pixel(const PictureSource& source, const PictureLayout& layout, std::uint64_t slice,
               std::uint64_t pixel, Patch& patch, Pictures& pictures) {
  bool wrong = false, unwritten = false, nan = false;
  for (std::uint64_t sample = 0; sample < layout.samples; ++sample) {
    const std::uint64_t index = layout.index(slice, pixel, sample);
    const ElementState state = source.state(index);
    if (state == ElementState::padding) continue;
    patch.used = true;
    const double expected = source.expected(index), actual = source.actual(index);
    if (state != ElementState::padding_changed) patch.expected.add(sample, expected, pictures);
    if (state == ElementState::never_written) {
      unwritten = true;
      continue;
    }
    patch.actual.add(sample, actual, pictures);
    if (state == ElementState::right) continue;
    wrong = true;
    nan |= std::isnan(actual);
    if (const double difference = std::abs(actual - expected); std::isfinite(difference))
      patch.difference = std::max(patch.difference, difference);
  }
  patch.wrong |= wrong;
  patch.unwritten |= unwritten;
  pictures.largest_difference = std::max(pictures.largest_difference, patch.difference);
  if (unwritten || wrong) ++(unwritten ? pictures.unwritten : nan ? pictures.nan : pictures.wrong);
}

Patches gather_patches(const PictureSource& source, const PictureLayout& layout,
                       std::uint64_t most_pixels, Pictures& pictures) {
  // A blank line parts the slices.
  const std::uint64_t width = layout.columns * (layout.width + 1) - 1,
                      height =
                          squares_over(layout.slices, layout.columns) * (layout.height + 1) - 1;
  std::uint64_t step_x = squares_over(width, kLongestPictureSide),
                step_y = squares_over(height, kLongestPictureSide);
  // Alike along both sides, but for a strip, which would vanish.
  if (std::max(width, height) <= 8 * std::min(width, height))
    step_x = step_y = std::max(step_x, step_y);
  while (squares_over(width, step_x) * squares_over(height, step_y) > most_pixels)
    ++step_x, ++step_y;
  pictures.reduced = step_x * step_y > 1;
  Patches patches{squares_over(width, step_x), squares_over(height, step_y)};
  patches.all.resize(patches.width * patches.height);
  for (std::uint64_t slice = 0; slice < layout.slices; ++slice) {
    const std::uint64_t left = slice % layout.columns * (layout.width + 1),
                        top = slice / layout.columns * (layout.height + 1);
    for (std::uint64_t y = 0; y < layout.height; ++y) {
      Patch* row = &patches.all[(top + y) / step_y * patches.width];
      for (std::uint64_t x = 0; x < layout.width; ++x)
        add_pixel(source, layout, slice, y * layout.width + x, row[(left + x) / step_x], pictures);
    }
  }
  return patches;
}

/// A lone fault in a large picture is too small to see, so each has a halo.
std::vector<Rgba> difference_pixels(const Patches& patches, double largest) {
  const std::uint64_t width = patches.width, height = patches.height;
  const std::uint64_t reach_x = width / 64, reach_y = height / 64;
  std::vector<Rgba> pixels(patches.all.size(), kRightPixel);
  for (std::uint64_t i = 0; i < pixels.size(); ++i) {
    if (!patches.all[i].wrong && !patches.all[i].unwritten) continue;
    const std::uint64_t x = i % width, y = i / width;
    for (std::uint64_t row = y - std::min(y, reach_y); row <= std::min(y + reach_y, height - 1);
         ++row) {
      Rgba* line = &pixels[row * width];
      std::fill(line + x - std::min(x, reach_x), line + std::min(x + reach_x + 1, width),
                kHaloPixel);
    }
  }
  for (std::uint64_t i = 0; i < pixels.size(); ++i) {
    const Patch& patch = patches.all[i];
    const auto green =
        static_cast<std::uint8_t>(largest > 0 ? patch.difference / largest * 255 : 0);
    if (!patch.used) pixels[i] = kBlankPixel;
    if (patch.wrong) pixels[i] = patch.actual.has_nan ? kNanPixel : Rgba{255, green, 0, 255};
    if (patch.unwritten) pixels[i] = kUnwrittenPixel;
  }
  return pixels;
}

std::string png_address(const Patches& patches, const std::vector<Rgba>& pixels) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(patches.width),
                  .height = static_cast<png_uint_32>(patches.height),
                  .format = PNG_FORMAT_RGBA,
                  // Every failed case is drawn, and marking must stay quick.
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) == 0)
    throw Error(std::string("cannot draw a picture: ") + image.message);
  return data_uri("image/png", {bytes.data(), size});
}

}  // namespace

std::optional<Pictures> draw_pictures(const PictureSource& source) {
  if (source.extents.size() < 2) return std::nullopt;
  const PictureLayout layout(source);
  if (layout.values == 0) return std::nullopt;
  Pictures bare{.width = layout.width, .height = layout.height, .slices = layout.slices};
  choose_range(source, layout, bare);
  for (std::uint64_t most_pixels = kMostPicturePixels;; most_pixels /= 3) {
    Pictures pictures = bare;
    const Patches patches = gather_patches(source, layout, most_pixels, pictures);
    std::vector<Rgba> expected, actual;
    for (const Patch& patch : patches.all) {
      expected.push_back(patch.expected.colour(layout.samples == 1));
      actual.push_back(patch.unwritten ? kUnwrittenPixel
                                       : patch.actual.colour(layout.samples == 1));
    }
    pictures.expected = png_address(patches, expected);
    pictures.actual = png_address(patches, actual);
    pictures.difference =
        png_address(patches, difference_pixels(patches, pictures.largest_difference));
    if (pictures.bytes() <= kMostPictureBytes) return pictures;
  }
}

}  // namespace workbook
