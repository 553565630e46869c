// An extension's objects in the compile cache.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "extension/object.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/words.hpp"

namespace workbook::extension {

class ObjectCache {
 public:
  /// It is made before the unit's files are read.
  ObjectCache(const Toolkit& toolkit, const Unit& unit);

  /// The object that was built from the same files as there are now.
  std::optional<Object> unchanged() const;
  /// One whose host code saw the same of its files, which `host_view` stands for.
  std::optional<Object> with_host_view(const std::string& host_view) const;

  /// Nothing is kept of a failure, or if one of its files was saved meanwhile, since that may not
  /// be the one that was compiled.
  void keep(const Object& object, const std::string& host_view = "") const;

 private:
  CacheEntry entry_of(const Words& inputs) const;

  Words recipe_;
  std::filesystem::file_time_type started_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace workbook::extension
