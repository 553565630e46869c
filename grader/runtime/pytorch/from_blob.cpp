// torch::from_blob on device memory. PyTorch's own would ask a real GPU about the pointer.
#include <ATen/ops/from_blob.h>
#include <dlfcn.h>

#include <utility>

#include "calls.hpp"

at::Tensor at::TensorMaker::make_tensor() {
  using Original = Tensor (*)(TensorMaker*);
  static const auto original =
      reinterpret_cast<Original>(dlsym(RTLD_NEXT, "_ZN2at11TensorMaker11make_tensorEv"));
  workbook::pytorch::Lender* lender = workbook::pytorch::current_lender();
  if (lender == nullptr || !device_.value_or(opts_.device()).is_cuda()) return original(this);

  device_ = kCPU;
  opts_ = opts_.device(kCPU);
  Tensor blob = original(this);
  // The host's copy keeps the blob, whose deleter may free the device's memory.
  const std::size_t bytes = blob.storage().nbytes();
  auto* owners = new std::pair(c10::GetAllocator(kCPU)->allocate(bytes), blob.storage());
  DataPtr copy(
      owners->first.get(), owners, [](void* each) { delete static_cast<decltype(owners)>(each); },
      kCPU);
  const auto device = reinterpret_cast<std::uint64_t>(blob.data_ptr());
  blob.unsafeGetTensorImpl()->set_storage_keep_dtype(
      Storage(Storage::use_byte_size_t{}, bytes, std::move(copy)));
  lender->lend_borrowed(*blob.unsafeGetTensorImpl(), device);
  return blob;
}
