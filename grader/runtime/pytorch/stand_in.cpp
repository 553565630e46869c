#include "stand_in.hpp"

#include <utility>

namespace workbook::pytorch {
namespace {

/// PyTorch has no public way to give a tensor another device.
struct TensorFields : c10::TensorImpl {
  static void set(c10::TensorImpl& tensor, c10::Storage storage, c10::Device device) {
    tensor.*& TensorFields::storage_ = std::move(storage);
    tensor.*& TensorFields::device_opt_ = device;
    tensor._change_backend_component_keys(device);
  }
};

void delete_loan(void* loan) { delete static_cast<Loan*>(loan); }

}  // namespace

c10::Storage make_stand_in(Loan loan) {
  const auto host = reinterpret_cast<std::uintptr_t>(loan.host.data());
  void* device = loan.region ? reinterpret_cast<void*>(loan.region->on_device(host)) : nullptr;
  const std::size_t bytes = loan.host.nbytes();
  return {c10::Storage::use_byte_size_t{}, bytes,
          c10::DataPtr(device, new Loan(std::move(loan)), delete_loan, {c10::kCUDA, 0})};
}

const Loan* loan_of(const c10::Storage& storage) {
  return storage ? storage.data_ptr().cast_context<Loan>(delete_loan) : nullptr;
}

bool can_be_lent(const c10::TensorImpl& tensor) {
  return is_on_device(tensor) ||
         (tensor.has_storage() && tensor.is_cpu() && tensor.layout() == c10::kStrided &&
          !tensor.is_nested() && !tensor.is_python_dispatch());
}

bool is_on_device(const c10::TensorImpl& tensor) {
  return loan_of(tensor.unsafe_storage()) != nullptr;
}

const c10::Storage& host_storage_of(const c10::TensorImpl& tensor) {
  const Loan* loan = loan_of(tensor.unsafe_storage());
  return loan != nullptr ? loan->host : tensor.unsafe_storage();
}

Reach reach_of(const c10::TensorImpl& tensor) {
  const auto storage = reinterpret_cast<std::uintptr_t>(host_storage_of(tensor).data());
  if (tensor.numel() == 0 || storage == 0) return {};
  std::int64_t elements = 1;
  for (std::int64_t i = 0; i < tensor.dim(); ++i)
    elements += (tensor.size(i) - 1) * tensor.stride(i);
  const std::uintptr_t start = storage + tensor.storage_offset() * tensor.itemsize();
  return {start, start + elements * tensor.itemsize()};
}

void turn_to_device(c10::TensorImpl& tensor, const c10::Storage& stand_in) {
  TensorFields::set(tensor, stand_in, {c10::kCUDA, 0});
}

void turn_to_host(c10::TensorImpl& tensor) {
  if (is_on_device(tensor)) TensorFields::set(tensor, host_storage_of(tensor), c10::kCPU);
}

}  // namespace workbook::pytorch
