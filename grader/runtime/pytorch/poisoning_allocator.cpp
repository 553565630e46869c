#include "poisoning_allocator.hpp"

#include <c10/core/CPUAllocator.h>

#include "attached.hpp"

namespace workbook::pytorch {
namespace {

class PoisoningAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(std::size_t bytes) override {
    c10::DataPtr memory = usual_.allocate(bytes);
    runtime::workbook_poison(memory.get(), bytes);
    return memory;
  }
  c10::DeleterFnPtr raw_deleter() const override { return usual_.raw_deleter(); }
  void copy_data(void* to, const void* from, std::size_t bytes) const override {
    usual_.copy_data(to, from, bytes);
  }

 private:
  c10::Allocator& usual_ = *c10::GetCPUAllocator();
};

}  // namespace

void poison_new_tensors() { c10::SetCPUAllocator(new PoisoningAllocator); }

}  // namespace workbook::pytorch
