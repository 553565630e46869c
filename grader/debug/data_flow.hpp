// How each instruction of a function moves values, and how its result can go bad.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "debug/debug_module.hpp"

namespace workbook::debug {

/// A register's index, or a place in a parameter of a call.
using Slot = std::uint64_t;
constexpr Slot parameter_slot(std::uint32_t variable, std::uint64_t offset) {
  return (Slot{variable} + 1) << 32 | (offset & UINT32_MAX);
}
constexpr Slot kNoSlot = UINT32_MAX;

/// A number that an instruction or a call works on.
struct Input {
  Slot reg = kNoSlot;
  std::uint64_t bits = 0;  ///< Of a literal.
  ptx::Type type = ptx::Type::s32;
};

struct Flow {
  enum class Kind : std::uint8_t {
    none,
    compute,  ///< Each result comes from all sources.
    copy,     ///< Each comes from the source in the same position.
    choose,   ///< The result is one of the sources, as with min.
    shuffle,
    memory,  ///< The sources are what it stores.
  };
  enum class Wrap : std::uint8_t { never, add, subtract, multiply, convert };

  Kind kind = Kind::none;
  std::vector<Slot> results, sources;
  Slot address = kNoSlot;

  std::uint32_t real_bytes = 0;  ///< Of its results, if they are floats to be looked at.
  bool is_literal = false;       ///< An infinity that it gives is one that the source spells out.
  Wrap wrap = Wrap::never;       ///< How it can overflow a signed integer.
  std::uint32_t integer_bytes = 0;
  std::string operation;  ///< Such as "/" or "expf".
  std::vector<Input> inputs;

  /// As in "0 / 0" or "expf(89)".
  std::string text(std::span<const std::uint64_t> values) const;
  bool overflows(std::span<const std::uint64_t> values) const;
};

/// No more `inputs` than this are kept.
constexpr std::size_t kMostInputs = 3;

std::vector<Flow> data_flow_of(const DebugModule& module, const FunctionMap& map);

}  // namespace workbook::debug
