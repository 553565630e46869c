// The bridge's messages to the grader.
#pragma once

#include <c10/util/Exception.h>

#include <cstdint>

#include "messages.hpp"
#include "stand_in.hpp"

namespace workbook::pytorch {

inline std::uint64_t word_of(const void* pointer) {
  return reinterpret_cast<std::uint64_t>(pointer);
}

/// These throw c10::Error if the grader refuses.
void send(Message message, const std::uint64_t (&arguments)[4] = {});
/// An upload or a download, in the current stream.
void move_bytes(Message message, const Region& region, Reach reach);

/// For steps that must all be tried. The grader has a finding for whatever it refuses.
template <typename Step>
void despite_refusal(const Step& step) noexcept {
  try {
    step();
  } catch (const c10::Error&) {
    return;
  }
}

}  // namespace workbook::pytorch
