// nvcc puts cuda_runtime.h before every source, and preprocessing that is a quarter of a kernel's
// compile. So its text and its macros, the prelude, are kept in the cache.
#pragma once

#include <optional>
#include <string>

#include "toolchain/build_directory.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/words.hpp"

namespace workbook {

struct Prelude {
  std::string text, macros;
};

std::optional<Prelude> load_prelude(const CacheEntry& cached);

/// Nothing if `nvcc` has anything to say of an empty source.
std::optional<Prelude> make_prelude(const BuildDirectory& directory, const Words& nvcc,
                                    const CacheEntry& cached);

/// Does what `nvcc -ptx source` would. Nothing after an error, which may be the prelude's doing: a
/// header with `#pragma once` would be read a second time.
std::optional<ProcessResult> compile_with_prelude(const BuildDirectory& directory,
                                                  const Words& nvcc, const std::string& source,
                                                  const Prelude& prelude);

}  // namespace workbook
