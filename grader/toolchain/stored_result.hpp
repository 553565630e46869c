// A compile's result in the cache.
#pragma once

#include <optional>

#include "toolchain/cache.hpp"
#include "toolchain/compiler.hpp"

namespace workbook {

/// All but `files`, which come from the sources. Nothing if it is missing or damaged.
std::optional<Compiled> load_result(const CacheEntry& entry);
void store_result(const CacheEntry& entry, const Compiled& compiled);

}  // namespace workbook
