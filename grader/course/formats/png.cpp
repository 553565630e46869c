#include <png.h>

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "course/formats/formats.hpp"
#include "storage/error.hpp"

namespace workbook::formats {
namespace {

/// libpng's full interface, since the simplified one converts gamma and premultiplies alpha.
class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw Error("libpng cannot start");
    png_set_read_fn(png_, this, on_read);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  DataFile read() {
    guarded([&] {
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      // Text and colour profiles change no sample, and may unpack to any size.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_read_info(png_, info_);
    });
    DataFile file{.extents = {png_get_image_width(png_, info_), png_get_image_height(png_, info_)}};
    checked_count(file);  // Before libpng allocates a row.
    guarded([&] {
      if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) {
        png_set_palette_to_rgb(png_);
      } else if (png_get_bit_depth(png_, info_) < 8) {
        png_set_expand_gray_1_2_4_to_8(png_);
      }
      passes_ = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    file.channels = png_get_channels(png_, info_);
    const std::size_t count = checked_count(file), size = png_get_bit_depth(png_, info_) / 8,
                      row_bytes = png_get_rowbytes(png_, info_);
    std::string samples(row_bytes * file.extents[1], '\0');
    guarded([&] {
      for (int pass = 0; pass < passes_; ++pass) {
        for (std::size_t at = 0; at < samples.size(); at += row_bytes)
          png_read_row(png_, reinterpret_cast<png_bytep>(&samples[at]), nullptr);
      }
      png_read_end(png_, nullptr);
    });
    file.white = size == 1 ? 255 : 65535;
    file.values.resize(count);
    for (std::size_t i = 0; i < count; ++i)
      file.values[i] = unsigned_from({&samples[i * size], size}, true);
    return file;
  }

 private:
  /// libpng leaves `steps` by longjmp, so they must own nothing.
  template <class Steps>
  void guarded(const Steps& steps) {
    if (setjmp(png_jmpbuf(png_)) != 0) {
      throw Error(cut_short_ ? "it is cut short" : std::string("it is a damaged PNG: ") + cause_);
    }
    steps();
  }

  static void on_error(png_structp png, png_const_charp cause) {
    auto& reader = *static_cast<PngReader*>(png_get_error_ptr(png));
    std::snprintf(reader.cause_, sizeof reader.cause_, "%s", cause);
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep to, std::size_t size) {
    auto& reader = *static_cast<PngReader*>(png_get_io_ptr(png));
    reader.cut_short_ = size > reader.rest_.size();
    if (reader.cut_short_) png_longjmp(png, 1);
    std::memcpy(to, reader.rest_.data(), size);
    reader.rest_.remove_prefix(size);
  }

  std::string_view rest_;
  char cause_[256] = {};
  bool cut_short_ = false;
  int passes_ = 1;
  png_structp png_;
  png_infop info_;
};

}  // namespace

DataFile read_png(std::string_view bytes) { return PngReader(bytes).read(); }

}  // namespace workbook::formats
