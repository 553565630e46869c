// suld and sust.
#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "sim/instructions/texture_object.hpp"

namespace workbook::sim {
namespace {

constexpr const char* kSurfaceAxes =
    "A surface's x is in bytes, as in x * sizeof(float); y and z count rows and slices.";

/// `x` is in bytes.
struct SurfacePlace {
  std::int64_t x, y, slice;

  bool operator==(const SurfacePlace&) const = default;
};

SurfacePlace surface_place(const Warp& warp, const Instruction& instruction, std::uint32_t lane) {
  const auto source = [&](std::size_t index) {
    return static_cast<std::int32_t>(warp.read(instruction.sources()[index], lane));
  };
  const bool volume = instruction.as<TextureForm>().shape == TextureShape::volume;
  return {source(kCoordinates), source(kCoordinates + 1),
          volume ? source(kCoordinates + 2) : source(kLayer) & 0xffff};
}

void report_misplaced(Warp& warp, const Instruction& instruction, LaneMask lanes, FindingKind kind,
                      const TextureStorage& storage) {
  if (lanes == 0) return;
  warp.report(instruction, lanes, kind, Severity::error, [&] {
    const MemoryForm& form = instruction.as<TextureForm>().memory;
    const SurfacePlace at = surface_place(warp, instruction, first_lane(lanes));
    const TextureLevel& level = storage.base;
    const Region* array = warp.launch().device.memory.find(level.start);
    const auto triple = [&](std::int64_t x, std::int64_t y, std::int64_t z, const char* between) {
      std::string text = std::to_string(x);
      if (storage.shape != TextureShape::line) text += between + std::to_string(y);
      return storage.shape > TextureShape::plane ? text + between + std::to_string(z) : text;
    };
    return std::pair{
        fmt::format("{} surface {} of {} bytes at ({}); {} has {} texels of {} bytes",
                    name_of(kind), form.type == AccessType::load ? "read" : "write", form.bytes(),
                    triple(at.x, at.y, at.slice, ", "),
                    array != nullptr ? array->array.name : "the array",
                    triple(level.width, level.height, level.slices, " x "), storage.format.bytes()),
        fmt::format("{} {}", kSurfaceAxes,
                    kind == FindingKind::misaligned
                        ? "It must be a multiple of the size of the access."
                        : "A GPU ends the launch here, unless the call asks for "
                          "cudaBoundaryModeClamp or cudaBoundaryModeZero.")};
  });
}

void access_one_surface(Warp& warp, const Instruction& instruction,
                        const TextureDescriptor& surface, LaneMask lanes) {
  using enum TextureForm::Boundary;
  if (!check_shape(warp, instruction, lanes, surface)) return;
  const auto& form = instruction.as<TextureForm>();
  const TextureLevel& level = surface.storage.base;
  const std::int64_t bytes = form.memory.bytes();
  const std::int64_t whole = std::int64_t{level.width} * surface.storage.format.bytes() / bytes;
  PerLane<DevicePointer> addresses{};
  LaneMask misaligned = 0, outside = 0;
  for (const std::uint32_t lane : EachLane{lanes}) {
    const SurfacePlace asked = surface_place(warp, instruction, lane);
    const auto within = [](std::int64_t index, std::int64_t count) {
      return std::max<std::int64_t>(std::min(index, count - 1), 0);
    };
    const SurfacePlace at{within(asked.x / bytes, whole) * bytes, within(asked.y, level.height),
                          within(asked.slice, level.slices)};
    if (asked.x % bytes != 0) {
      misaligned |= lane_bit(lane);
    } else if (whole == 0 || (at != asked && form.boundary != clamp)) {
      outside |= lane_bit(lane);
    }
    addresses[lane] = level.row(at.y, at.slice) + at.x;
  }
  report_misplaced(warp, instruction, misaligned, FindingKind::misaligned, surface.storage);
  if (form.boundary == trap)
    report_misplaced(warp, instruction, outside, FindingKind::out_of_bounds, surface.storage);

  const LaneMask left_out = misaligned | outside;
  const auto results = instruction.operands().first(instruction.destinations);
  access_texels(
      warp, instruction, form.memory,
      results.empty() ? instruction.sources().subspan(kOwnSources, form.memory.elements) : results,
      addresses, lanes & ~left_out);
  give_zeros(warp, instruction, left_out);
}

bool access_surface(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_object(warp, instruction, lanes, TextureDescriptor::Tag::surface,
                  [&](const TextureDescriptor& surface, LaneMask same) {
                    access_one_surface(warp, instruction, surface, same);
                  });
  return true;
}

}  // namespace

void decode_surface_access(Decoder& decoder) {
  decoder.expect_operands(2);
  const bool loads = decoder.written().opcode == "suld";
  const ptx::Type type = decoder.take_type();
  const auto data = members_of(decoder.operand(loads ? 0 : 1));
  const std::uint8_t count = decoder.take("v4") ? 4 : decoder.take("v2") ? 2 : 1;
  decoder.take_one_of({"ca", "cg", "cs", "cv", "wb", "wt"});
  const auto boundary = decoder.take_one_of({"trap", "clamp", "zero"});
  const TextureForm form{.memory = {.space = AddressSpace::global,
                                    .type = loads ? AccessType::load : AccessType::store,
                                    .element_bytes = static_cast<std::uint8_t>(ptx::size_of(type)),
                                    .elements = count},
                         .shape = take_texture_shape(decoder),
                         .boundary = static_cast<TextureForm::Boundary>(boundary.value_or(0))};
  if (!decoder.take("b") || data.size() != count || type == ptx::Type::pred ||
      form.memory.bytes() > 16 || form.shape >= TextureShape::cube) {
    decoder.refuse();
  }
  Instruction instruction{.handler = access_surface, .form = form};
  for (const ptx::Operand& element : data.first(loads ? count : 0))
    add_destination(instruction, decoder.result_of_any_width(element, type), type);
  add_texture_address(decoder, instruction, decoder.operand(loads ? 1 : 0), form.shape,
                      ptx::Type::s32);
  for (const ptx::Operand& element : data.first(loads ? 0 : count))
    add_data(instruction, decoder.value(element, type), type);
  add_data(instruction, decoder.scratch(ptx::Type::u64), ptx::Type::u64);
  decoder.emit(std::move(instruction));
}

}  // namespace workbook::sim
