// The GPU that a command's cells take turns on. It is started when first needed.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "gpu/gpu_device.hpp"

namespace workbook {

class SharedGpu {
 public:
  /// Why there is no usable GPU, with the remedy; nothing when there is one.
  std::optional<std::string> problem(const std::string& toolkit_version) {
    const std::lock_guard lock(turn_);
    try {
      if (!gpu_ && !problem_) gpu_.emplace(toolkit_version);
    } catch (const gpu::Unavailable& error) {
      problem_ = error.what();
    }
    return problem_;
  }

  /// Lends an empty device, once `problem` has found none.
  void lend(const std::function<void(Device&)>& use) {
    const std::lock_guard lock(turn_);
    if (gpu_) use(*gpu_->make_device());
  }

  /// For one thread alone, once `problem` has found none.
  const gpu::Gpu& gpu() const { return gpu_.value(); }

 private:
  std::mutex turn_;
  std::optional<gpu::Gpu> gpu_;
  std::optional<std::string> problem_;
};

}  // namespace workbook
