#include "ptx/type.hpp"

namespace workbook::ptx {
namespace {

struct TypeRow {
  std::string_view name;
  std::uint32_t size;
};

// In the order of Type.
constexpr TypeRow kTypes[] = {{"pred", 1}, {"b8", 1},  {"b16", 2},  {"b32", 4},   {"b64", 8},
                              {"u8", 1},   {"u16", 2}, {"u32", 4},  {"u64", 8},   {"s8", 1},
                              {"s16", 2},  {"s32", 4}, {"s64", 8},  {"f16", 2},   {"f16x2", 4},
                              {"f32", 4},  {"f64", 8}, {"bf16", 2}, {"bf16x2", 4}};

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  for (const TypeRow& row : kTypes) {
    if (row.name == name) return static_cast<Type>(&row - kTypes);
  }
  return std::nullopt;
}

std::uint32_t size_of(Type type) { return kTypes[static_cast<int>(type)].size; }

}  // namespace workbook::ptx
