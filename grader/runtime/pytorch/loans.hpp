// The tensors that have memory on the device, and which of them keep it from call to call.
//
// An extension may keep a tensor, in a static or a class, or only its address. The first shows in
// the count of its references. The second shows nowhere, so recent tensors keep their memory too.
#pragma once

#include <c10/core/TensorImpl.h>
#include <c10/core/UndefinedTensorImpl.h>

#include <memory>
#include <vector>

#include "stand_in.hpp"

namespace workbook::pytorch {

using Tensors = std::vector<c10::TensorImpl*>;
using StrongTensor = c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;

struct LentTensor {
  enum class State {
    in_call,
    kept,     ///< By the extension, so it is on the device in every call.
    resting,  ///< It is a CPU tensor in later calls, and only its memory stays.
  };

  c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl> tensor;
  c10::Storage stand_in{};  ///< Its storage while it is on the device.
  State state = State::in_call;
  std::size_t outside_references = 0;  ///< Those that the extension does not hold.
  bool is_argument = false;
  bool is_output_argument = false;  ///< It came wholly unwritten.

  c10::TensorImpl& impl() const { return *tensor._unsafe_get_target(); }
  const std::shared_ptr<Region>& region() const { return loan_of(stand_in)->region; }
  bool is_active() const { return state != State::resting && !tensor.expired(); }
};

struct Loans {
  /// Brings the device up to date for a call. Returns the kept tensors that have lost their memory.
  Tensors wake(const Tensors& arguments);
  /// For the end of a call, when the host has all data.
  void rest(const Tensors& results);
  /// As PyTorch's allocator does, we take a freed tensor's memory only when more is needed. Until
  /// then a pointer to it still works.
  void release_unused();

  std::vector<LentTensor> tensors;  ///< The latest last.
  std::vector<std::shared_ptr<Region>> regions;
};

}  // namespace workbook::pytorch
