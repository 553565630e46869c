#pragma once

namespace at {
/// A library that was compiled with this header has this text.
[[gnu::used]] inline const char* add() { return "the header of at::add"; }
}  // namespace at
