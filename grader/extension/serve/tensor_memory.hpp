// Serves the bridge's messages about tensors' memory. All throw CallFailure.
#pragma once

#include <cstdint>
#include <map>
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

  TensorMemory(runtime::Session& session, TensorDevice& device, const Compiled& program);

  DevicePointer allocate(const pytorch::Allocation& wanted);
  void claim(const Layout& layout);
  void release(DevicePointer start);

  // These stand for PyTorch's own work in a stream, so the host does not wait for them.
  void upload(const Transfer& transfer);
  void download(const Transfer& transfer);
  void bring_back(runtime::Handle stream);

  /// `flags` is a byte for each element in the layout's reach. False if it would be all zeros.
  bool get_unwritten(const Layout& layout, runtime::Address flags);
  void set_unwritten(const Layout& layout, runtime::Address flags);
  /// Reports the elements that hold no written value.
  void check_written(const Layout& layout, pytorch::Use use, const std::string& operator_name);

 private:
  /// The live array that holds all these bytes.
  Array array_with(DevicePointer start, std::uint64_t bytes) const;
  StreamOrder submit(const Transfer& transfer);
  void report_races(const Array& array);

  runtime::Session& session_;
  TensorDevice& device_;
  const bool has_compare_and_swap_;
  std::map<DevicePointer, Transfer> homes_;  ///< Where the host has each array.
};

}  // namespace workbook::extension
