// Lends CPU tensors to the device for one call.
//
// A lent tensor says that it is on cuda:0, and its data_ptr() is the simulator's, so the
// extension's code meets what it would on a GPU. PyTorch's own code must not: for that, the tensors
// are turned back for a while.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "loans.hpp"
#include "messages.hpp"
#include "stand_in.hpp"

namespace workbook::pytorch {

class Lender {
 public:
  enum class Content { unwritten, from_host };

  /// Starts with what earlier calls have left. Each argument gets an array of just its own reach,
  /// unless it overlaps another.
  void begin(Loans earlier, Tensors arguments);
  void lend_arguments(const Tensors& arguments);
  /// For what PyTorch has made. A view shares its array with its base.
  void lend_result(c10::TensorImpl& tensor, Content content);
  /// Lends it only if it lies in an array already.
  void lend_if_view(c10::TensorImpl& tensor);
  /// For a tensor whose data is at `device` already.
  void lend_borrowed(c10::TensorImpl& tensor, std::uint64_t device);
  /// Follows a copy of a lent tensor that PyTorch made behind our back.
  void adopt(c10::TensorImpl& tensor);

  /// Between these, every tensor is a CPU tensor again. No data moves.
  void suspend();
  void resume();
  bool is_suspended() const { return is_suspended_; }

  /// It is suspended only for autograd's records, so the device still has the data.
  bool is_recording = false;

  void download(const c10::TensorImpl& tensor);
  void upload(const c10::TensorImpl& tensor);
  void check_written(const c10::TensorImpl& tensor, Use use, const char* operator_name = nullptr);

  /// A flag for each element that holds no written value; undefined if there is none.
  at::Tensor unwritten_in(const at::Tensor& tensor);
  /// `flags` are broadcast to it.
  void set_unwritten(const at::Tensor& tensor, const at::Tensor& flags);
  /// Lets kernels use a CPU tensor, until the call ends.
  void pin(const at::Tensor& tensor);

  /// Brings everything back, and never throws. A result that is a number counts, as null.
  Loans end(const Tensors& results, bool has_returned) noexcept;

 private:
  LentTensor* entry_of(const c10::TensorImpl& tensor);
  std::shared_ptr<Region> region_holding(const c10::TensorImpl& tensor) const;
  std::shared_ptr<Region> allocate(const c10::TensorImpl& first, Reach reach, std::size_t argument);
  LentTensor& lend_in(c10::TensorImpl& tensor, const std::shared_ptr<Region>& region);
  Layout layout_of(const c10::TensorImpl& tensor);
  void move(Message message, const c10::TensorImpl& tensor);
  void check_outputs(const Tensors& results);

  Loans loans_;
  std::vector<c10::Storage> pinned_;
  bool is_suspended_ = false;
};

}  // namespace workbook::pytorch
