#include "runtime/client/stack_overflow.hpp"

#include <unwind.h>

#include "runtime/client/connection.hpp"

namespace workbook::runtime {
namespace {

/// 0 on other threads, whose overflows leave no stack for a signal handler.
constinit thread_local Address main_stack_top = 0;

__attribute__((constructor)) void note_main_stack() { note_stack_top(); }

struct FrameSizes {
  Address function = 0, bottom = 0;  ///< Of the frame before, once the walk has left the handler.
  std::size_t frames = 0;
  LargestFrame largest;
};

// The unwinder gives each frame's lowest address, so a frame's size is known one step later.
_Unwind_Reason_Code measure_frame(_Unwind_Context* context, void* data) {
  auto& sizes = *static_cast<FrameSizes*>(data);
  int interrupted = 0;
  _Unwind_GetIPInfo(context, &interrupted);
  if (interrupted == 0 && sizes.bottom == 0) return _URC_NO_REASON;
  const Address bottom = _Unwind_GetCFA(context);
  const auto [base, end] = executable_extent();
  if (sizes.function >= base && sizes.function < end &&
      bottom - sizes.bottom > sizes.largest.bytes) {
    sizes.largest = {bottom - sizes.bottom,
                     {1, {static_cast<std::uint32_t>(sizes.function - base)}}};
  }
  sizes.function = _Unwind_GetRegionStart(context);
  sizes.bottom = bottom;
  return ++sizes.frames == kMaxFrames ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

void note_stack_top() { main_stack_top = word(__builtin_frame_address(0)); }

bool is_stack_overflow(Address address, Address stack_pointer) {
  // Calls and stack probes write a little below the stack pointer.
  constexpr Address kBelowStackPointer = 64 << 10;
  return address + kBelowStackPointer >= stack_pointer && address < main_stack_top;
}

LargestFrame largest_frame() {
  FrameSizes sizes;
  _Unwind_Backtrace(measure_frame, &sizes);
  return sizes.largest;
}

}  // namespace workbook::runtime
