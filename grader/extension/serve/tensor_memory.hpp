// Serves the bridge's messages about tensors' memory. All throw CallFailure.
#pragma once

#include <cstdint>
#include <string>

#include "extension/serve/tensor_device.hpp"
#include "runtime/server/session.hpp"

namespace workbook::extension {

class TensorMemory {
 public:
  struct Transfer {
    DevicePointer device = 0;
    runtime::Address host = 0;
    std::uint64_t bytes = 0;
    runtime::Handle stream = 0;
  };

  TensorMemory(runtime::Session& session, TensorDevice& device)
      : session_(session), device_(device) {}

  DevicePointer allocate(std::uint64_t bytes, std::uint32_t skew, std::uint32_t element_bytes,
                         std::uint64_t argument);
  void claim(const Layout& layout);
  void release(DevicePointer array);

  // These stand for PyTorch's own work in a stream, so the host does not wait for them.
  void upload(const Transfer& transfer);
  void download(const Transfer& transfer);
  void bring_back(const Transfer& transfer);

  /// Reports the elements that hold no written value.
  void check_written(const Layout& layout, pytorch::Use use, const std::string& operator_name);

 private:
  /// The live array that holds all these bytes.
  Array array_with(DevicePointer start, std::uint64_t bytes) const;
  StreamOrder submit(const Transfer& transfer);
  void report_races(const Array& array);

  runtime::Session& session_;
  TensorDevice& device_;
};

}  // namespace workbook::extension
