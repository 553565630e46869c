// Copies of the grader for other machines: its source, and the build that is running.
#pragma once

#include <optional>
#include <string>

#include "classroom/bundles/bundle.hpp"

namespace workbook::classroom {

/// What ./grade needs to build it, without the tests, which hold answers. Nothing when this grader
/// is installed, away from its source.
std::optional<Bundle> copy_of_grader_source();

enum class Carried {
  source,       ///< Alone.
  small_build,  ///< Without the GPU worker, and without BLIS, which the system may have.
  build,
};

/// A folder whose script `launch` does the set-up and runs the grader. With this build it holds the
/// source too, if there is any, for a machine on which the build cannot run.
Bundle portable_grader(Carried carried, const std::string& cuda_version);

/// The release of nvcc that the set-up fetches, such as "13.0.88".
std::string fetched_nvcc_version();

}  // namespace workbook::classroom
