// Reads any bytes as the PTX of a -G build, maps its functions, and shows a value of each type.
#include <algorithm>

#include "debug/data_flow.hpp"
#include "debug/value_reader.hpp"
#include "dwarf/reader.hpp"
#include "ptx/parser.hpp"

namespace {

using namespace workbook;

/// All of its memory is written, and every pointer leads to it.
class AnyWarp final : public StoppedWarp {
 public:
  CodePlace place_of(std::uint32_t) const override { return {}; }
  LaneWords read_register(std::uint32_t, std::uint32_t) const override { return {}; }
  DevicePointer local_address(std::uint32_t, std::uint64_t) const override { return 0; }
  DevicePointer variable_address(std::uint32_t) const override { return 0; }
  DevicePointer address_of(const Array&) const override { return 0; }
  std::optional<PointedPlace> find(DevicePointer) const override {
    return PointedPlace{array_, -6, false};
  }
  bool read(std::span<std::byte> to, DevicePointer from, std::uint32_t) const override {
    std::ranges::fill(to, static_cast<std::byte>(from));
    return true;
  }

 private:
  Array array_{"array"};
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const std::string text(reinterpret_cast<const char*>(data), size);
  const std::string source = "void f() {\n bool a = b, c = d;\n a |= c;\n auto e = a; }\n c = e;";
  const debug::DebugModule module({text}, {{"a.cu", source}}, dwarf::read_debug_info(text));
  for (std::uint32_t i = 0; i < module.ptx().functions.size(); ++i)
    debug::data_flow_of(module, module.function(i));
  const AnyWarp warp;
  for (dwarf::TypeId type = 0; type < module.info().types.size(); ++type)
    value_text(debug::ValueReader(module, warp, 0).in_memory(type, 0xf0));
  return 0;
} catch (const ptx::ParseError&) {
  return 0;
}
