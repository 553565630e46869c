// A program's cuBLAS handles and cuRAND generators.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>

#include "runtime/server/timeline.hpp"

namespace workbook::runtime {

struct BlasHandle {
  Handle stream = 0;
  int pointer_mode = 0, math_mode = 0, atomics_mode = 0;

  bool has_device_scalars() const { return pointer_mode != 0; }
};

/// cuBLASLt's objects are all sets of attributes.
struct LtObject {
  enum class Kind { handle, operation, layout, preference };
  Kind kind = Kind::handle;
  std::map<int, std::int64_t> attributes;
};

struct RandomGenerator {
  std::shared_ptr<void> numbers;  ///< One of NVIDIA's generators for the host.
  int type = 0;
  bool fills_host_memory = false;
  Handle stream = 0;
};

struct Product;

struct LibraryHandles {
  std::map<Handle, BlasHandle> blas;
  std::map<Handle, LtObject> lt;
  std::map<Handle, RandomGenerator> generators;
  Handle last_handle = 0xb1a5'0000;
  std::list<std::shared_ptr<const Product>> recent_products;  ///< The latest first.
};

}  // namespace workbook::runtime
