// Notes on copies and fills that are legal, but whose size or value is likely a mistake.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "device/device.hpp"

namespace workbook::runtime {

/// The source text of a call, as far as it shows what was meant.
struct CallText {
  std::vector<std::vector<std::string>> arguments;  ///< The tokens of each.

  /// Of the first call in `statement` whose name starts with `name`. Without one it is empty.
  CallText(const std::string& statement, std::string_view name);

  /// The name that argument `index` starts with, if another argument is `sizeof` that name.
  std::optional<std::string> measured_pointer(std::size_t index) const;
  /// Whether an argument has `sizeof` a type that is wider than a byte.
  bool measures_wide_type() const;
  bool has_sizeof() const;
};

/// What is likely wrong with the value of a fill of `bytes`, in words. It is that `argument` of the
/// call.
std::optional<std::string> doubtful_fill_value(int value, std::size_t argument, std::uint64_t bytes,
                                               const CallText& call);

/// A download of just a quarter or an eighth of an array is likely sized in elements, unless
/// another download fetches more of it.
class SizeNotes {
 public:
  static bool is_size_in_elements(const Array& array, DevicePointer from, std::uint64_t bytes);
  /// `note` is for a download that may be too short.
  void downloaded(const Array& array, std::optional<Finding> note);
  std::vector<Finding> take_short_downloads();

 private:
  std::map<DevicePointer, std::optional<Finding>> downloads_;
};

}  // namespace workbook::runtime
