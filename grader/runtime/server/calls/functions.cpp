// Asking about kernels and tuning them: attributes and occupancy.
#include <fmt/core.h>

#include "runtime/server/card.hpp"
#include "runtime/server/handler.hpp"

namespace workbook::runtime::calls {
namespace {

/// A cudaFuncAttributes.
struct FunctionAttributes {
  Size shared_bytes, constant_bytes, local_bytes;
  std::uint32_t max_threads;
  std::uint32_t registers;
  int ptx_version, binary_version, cache_mode = 0;
  std::uint32_t max_dynamic_shared_bytes;
  int carveout;
  int about_clusters[6] = {};
};

void limit_dynamic_shared(const Session& session, Kernel& kernel, int bytes) {
  const Size total = Size{kernel.info.static_shared_bytes} + bytes;
  const Target target = session.request.target();
  if (bytes < 0 || total > target.opt_in_shared_bytes) {
    throw CallFailure{cudaErrorInvalidValue,
                      fmt::format("{} bytes of dynamic shared memory and {} of static are asked "
                                  "for, and {} has {} in all",
                                  bytes, kernel.info.static_shared_bytes, target.name(),
                                  target.opt_in_shared_bytes)};
  }
  kernel.dynamic_shared_limit = bytes;
}

std::uint32_t blocks_that_fit(const Session& session, const Kernel& kernel, int threads,
                              Size dynamic_shared_bytes) {
  if (threads <= 0) throw CallFailure{cudaErrorInvalidValue, "the block size is not positive"};
  if (dynamic_shared_bytes > kernel.most_dynamic_shared()) return 0;
  return kernel.info.resident_blocks(session.request.target(), threads, dynamic_shared_bytes);
}

std::uint32_t largest_block(const KernelInfo& kernel) {
  std::uint32_t threads = kernel.max_threads;
  while (threads > kWarpSize && !kernel.has_registers_for(threads)) {
    threads = (threads - 1) / kWarpSize * kWarpSize;
  }
  return threads;
}

}  // namespace

const Handler cudaGetKernel = [](Session& session, Address result, Address function) {
  session.modules.kernel(function);
  session.write(result, function);
};

const Handler cudaFuncGetAttributes = [](Session& session, Address result, Address function) {
  const Kernel& kernel = session.modules.kernel(function);
  session.write(result, FunctionAttributes{.shared_bytes = kernel.info.static_shared_bytes,
                                           .constant_bytes = session.modules.constant_bytes(kernel),
                                           .local_bytes = kernel.info.local_bytes,
                                           .max_threads = largest_block(kernel.info),
                                           .registers = kernel.info.registers,
                                           .ptx_version = kernel.architecture,
                                           .binary_version = kernel.architecture,
                                           .max_dynamic_shared_bytes = kernel.most_dynamic_shared(),
                                           .carveout = kernel.carveout});
};

const Handler cudaFuncSetAttribute = [](Session& session, Address function, int attribute,
                                        int value) {
  constexpr int kMaxDynamicSharedMemorySize = 8, kPreferredSharedMemoryCarveout = 9;
  Kernel& kernel = session.modules.kernel(function);
  if (attribute == kMaxDynamicSharedMemorySize) return limit_dynamic_shared(session, kernel, value);
  if (attribute != kPreferredSharedMemoryCarveout) {
    throw CallFailure{cudaErrorInvalidValue, kTarget.name() + " has no such attribute"};
  }
  if (value < -1 || value > 100) {
    throw CallFailure{cudaErrorInvalidValue, "the carve-out is not a percentage"};
  }
  kernel.carveout = value;
};

const Handler cudaFuncSetCacheConfig = [](Session& session, Address function,
                                          std::uint32_t config) {
  session.modules.kernel(function);
  require_known_flags(config, 3);
};
const Handler cudaFuncSetSharedMemConfig = cudaFuncSetCacheConfig;

const Handler cudaOccupancyMaxActiveBlocksPerMultiprocessor =
    [](Session& session, Address result, Address function, int threads, Size dynamic_shared_bytes) {
      session.write(result, blocks_that_fit(session, session.modules.kernel(function), threads,
                                            dynamic_shared_bytes));
    };
const Handler cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags =
    cudaOccupancyMaxActiveBlocksPerMultiprocessor;

const Handler cudaOccupancyAvailableDynamicSMemPerBlock =
    [](Session& session, Address result, Address function, std::uint32_t blocks, int threads) {
      const Kernel& kernel = session.modules.kernel(function);
      if (blocks == 0 || blocks > blocks_that_fit(session, kernel, threads, 0)) {
        throw CallFailure{cudaErrorInvalidValue, "a multiprocessor cannot hold that many blocks"};
      }
      Size bytes = kernel.most_dynamic_shared();
      while (blocks_that_fit(session, kernel, threads, bytes) < blocks) --bytes;
      session.write(result, bytes);
    };

}  // namespace workbook::runtime::calls
