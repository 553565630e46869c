// The limits that a shell's ulimit sets. One that is too low must not decide a mark.
#pragma once

#include <cstdint>
#include <string>

namespace workbook {

struct JobNeeds {
  std::uint64_t memory_cap = std::uint64_t{1} << 30;
  unsigned at_once = 1;
};

/// Raises each soft limit that is too low, as far as the hard one allows.
void raise_ulimits(const JobNeeds& needs = {});

/// Names each limit that is too low, and the remedy. Empty if none is.
std::string low_ulimits(const JobNeeds& needs = {});

/// For a command that fails: prints what `raise_ulimits` left too low, if anything. It does so by
/// itself if the program is terminated, as when a thread gets no memory.
void mention_low_ulimits();

/// Raises what it can, and throws Error if that is not enough.
void require_ulimits(const JobNeeds& needs);

}  // namespace workbook
