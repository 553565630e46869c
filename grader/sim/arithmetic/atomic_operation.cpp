#include "sim/arithmetic/atomic_operation.hpp"

#include <cstring>

#include "sim/arithmetic/floating.hpp"
#include "sim/arithmetic/integer.hpp"
#include "sim/arithmetic/sixteen_bit.hpp"

namespace workbook::sim {
namespace arithmetic {
namespace {

template <typename T, T (*Function)(T, T)>
u64 combine_bits(u64 old, u64 b, u64) {
  return to_bits(Function(from_bits<T>(old), from_bits<T>(b)));
}

template <typename T, T (*Function)(T, T)>
[[gnu::flatten]] bool reduce_bits(std::byte* data, const AtomicUpdates& updates) {
  Bits<T> changes = 0;
  const u64* operand = updates.operands.data();
  for (const u32 offset : updates.offsets) {
    T old;
    std::memcpy(&old, data + offset, sizeof old);
    const T value = Function(old, from_bits<T>(*operand++));
    std::memcpy(data + offset, &value, sizeof value);
    changes |= to_bits(value) ^ to_bits(old);
  }
  return changes != 0;
}

template <typename T, T (*Function)(T, T)>
constexpr AtomicOperation on_bits{combine_bits<T, Function>, reduce_bits<T, Function>};

u32 increment(u32 old, u32 limit) { return old >= limit ? 0 : old + 1; }
u32 decrement(u32 old, u32 limit) { return old == 0 || old > limit ? limit : old - 1; }
template <typename T>
T exchange_value(T, T b) {
  return b;
}
u64 compare_and_swap(u64 old, u64 b, u64 c) { return old == b ? c : old; }

f32 add_flushing(f32 a, f32 b) { return flushed(float_add(flushed(a), flushed(b))); }

struct AtomicForm {
  std::string_view operation;
  ptx::Type type;
  AtomicOperation function;
};

using ptx::Type;

constexpr AtomicForm kAtomicForms[] = {
    {"add", Type::u32, on_bits<u32, add>},
    {"add", Type::s32, on_bits<u32, add>},
    {"add", Type::u64, on_bits<u64, add>},
    {"add", Type::f16, on_bits<u16, InHalf<float_add<f32>>::low>},
    {"add", Type::f16x2, on_bits<u32, InHalf<float_add<f32>>::both>},
    {"add", Type::bf16, on_bits<u16, InBfloat<float_add<f32>>::low>},
    {"add", Type::bf16x2, on_bits<u32, InBfloat<float_add<f32>>::both>},
    {"add", Type::f32, on_bits<f32, add_flushing>},
    {"add", Type::f64, on_bits<f64, float_add>},
    {"min", Type::u32, on_bits<u32, minimum>},
    {"min", Type::s32, on_bits<s32, minimum>},
    {"min", Type::u64, on_bits<u64, minimum>},
    {"min", Type::s64, on_bits<s64, minimum>},
    {"max", Type::u32, on_bits<u32, maximum>},
    {"max", Type::s32, on_bits<s32, maximum>},
    {"max", Type::u64, on_bits<u64, maximum>},
    {"max", Type::s64, on_bits<s64, maximum>},
    {"inc", Type::u32, on_bits<u32, increment>},
    {"dec", Type::u32, on_bits<u32, decrement>},
    {"and", Type::b32, on_bits<u32, bitwise_and>},
    {"and", Type::b64, on_bits<u64, bitwise_and>},
    {"or", Type::b32, on_bits<u32, bitwise_or>},
    {"or", Type::b64, on_bits<u64, bitwise_or>},
    {"xor", Type::b32, on_bits<u32, bitwise_xor>},
    {"xor", Type::b64, on_bits<u64, bitwise_xor>},
    {"exch", Type::b32, on_bits<u32, exchange_value>},
    {"exch", Type::b64, on_bits<u64, exchange_value>},
    {"cas", Type::b16, {compare_and_swap}},
    {"cas", Type::b32, {compare_and_swap}},
    {"cas", Type::b64, {compare_and_swap}},
};

}  // namespace
}  // namespace arithmetic

const AtomicOperation* find_atomic(std::string_view operation, ptx::Type type, bool shared) {
  if (shared && operation == "add" && type == ptx::Type::f32) {
    return &arithmetic::on_bits<float, arithmetic::float_add>;
  }
  for (const auto& form : arithmetic::kAtomicForms) {
    if (form.operation == operation && form.type == type) return &form.function;
  }
  return nullptr;
}

}  // namespace workbook::sim
