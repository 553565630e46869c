#include "sim/instructions/texture_object.hpp"

#include <fmt/core.h>

#include <cstring>
#include <string>
#include <utility>

#include "sim/execution/load_store.hpp"

namespace workbook::sim {
namespace {

using ObjectTag = TextureDescriptor::Tag;

std::pair<std::string, std::string> describe_bad_object(std::uint64_t handle, const Region* region,
                                                        ObjectTag tag) {
  const bool texture = tag == ObjectTag::texture;
  const char* const wanted = name_of(tag);
  if (region != nullptr && region->freed && region->array.name == wanted) {
    return {fmt::format("the {} has been destroyed", wanted),
            "Destroy it only after the last launch that uses it."};
  }
  const char* const other = name_of(texture ? ObjectTag::surface : ObjectTag::texture);
  const std::string advice = fmt::format(
      "Pass the kernel the value that cudaCreate{}Object gives, and check that the call "
      "succeeds.",
      texture ? "Texture" : "Surface");
  if (region != nullptr && region->array.name == other)
    return {fmt::format("a {} is used as a {}", other, wanted), advice};
  return {fmt::format("the {} {}", wanted, handle == 0 ? "is null" : "was never created"), advice};
}

/// A GPU sees several shapes as planes, and then takes 0 for a coordinate that is left out.
bool reaches(TextureShape asked, const TextureDescriptor& object) {
  using enum TextureShape;
  const TextureShape shape = object.storage.shape;
  if (asked == shape) return true;
  if (object.tag == ObjectTag::surface) {
    return asked == plane ? shape == volume || shape == layered_planes
                          : asked == layered_planes && object.storage.is_cube();
  }
  const auto is_plane = [](TextureShape one) { return one <= plane || one == layered_planes; };
  return is_plane(asked) && is_plane(shape);
}

template <typename T>
void access_as(Warp& warp, const Instruction& access, LaneMask lanes) {
  const auto& form = access.as<MemoryForm>();
  if (form.type == AccessType::store) {
    warp.store<T, AddressSpace::generic>(access, form, lanes);
  } else {
    warp.load<T, AddressSpace::generic>(access, form, lanes);
  }
}

std::uint32_t answer_to(TextureForm::Query query, const TextureDescriptor& object) {
  using enum TextureForm::Query;
  const TextureStorage& storage = object.storage;
  switch (query) {
    case width:
      return storage.base.width;
    case height:
      return storage.base.height;
    case depth:
      return storage.shape == TextureShape::volume ? storage.base.slices : object.layers;
    case layers:
      return storage.is_layered() ? object.layers : 0;
    case levels:
      return storage.levels;
    default:
      return object.normalised_coordinates;
  }
}

template <ObjectTag kTag>
bool query_object(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_object(warp, instruction, lanes, kTag, [&](const auto& object, LaneMask same) {
    const std::uint32_t answer = answer_to(instruction.as<TextureForm>().query, object);
    warp.write(instruction.operand(0), same, [answer](std::uint32_t) { return answer; });
  });
  return true;
}

}  // namespace

TextureShape take_texture_shape(Decoder& decoder) {
  const auto shape = decoder.take_one_of({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
  if (!shape) decoder.refuse();
  return static_cast<TextureShape>(*shape);
}

std::size_t axes_of(TextureShape shape) {
  constexpr std::size_t kAxes[] = {1, 2, 3, 1, 2, 3, 3, 1};
  return kAxes[static_cast<std::size_t>(shape)];
}

std::span<const ptx::Operand> members_of(const ptx::Operand& operand) {
  if (operand.kind == ptx::Operand::Kind::vector) return operand.members;
  return {&operand, 1};
}

void add_axes(Decoder& decoder, Instruction& instruction, std::span<const ptx::Operand> values,
              std::size_t count, ptx::Type type) {
  if (values.size() < count) decoder.refuse();
  for (std::size_t axis = 0; axis < 3; ++axis)
    add_source(instruction, decoder.value(axis < count ? values[axis] : ptx::Operand{}, type),
               type);
}

void add_texture_address(Decoder& decoder, Instruction& instruction, const ptx::Operand& address,
                         TextureShape shape, ptx::Type coordinate) {
  if (address.kind != ptx::Operand::Kind::address || address.members.size() != 2) decoder.refuse();
  add_source(instruction, decoder.value(address.members[0], ptx::Type::u64), ptx::Type::u64);
  const std::span<const ptx::Operand> values = members_of(address.members[1]);
  if (values.empty()) decoder.refuse();
  const bool layered = TextureStorage{.shape = shape}.is_layered();
  add_source(instruction, decoder.value(layered ? values[0] : ptx::Operand{}, ptx::Type::u32),
             ptx::Type::u32);
  add_axes(decoder, instruction, values.subspan(layered ? 1 : 0), axes_of(shape), coordinate);
}

std::optional<TextureDescriptor> find_object(Warp& warp, const Instruction& instruction,
                                             LaneMask lanes, ObjectTag tag) {
  const std::uint64_t handle = warp.read(instruction.sources()[kObject], first_lane(lanes));
  const Region* region = warp.consult(handle);
  TextureDescriptor object;
  if (region != nullptr && !region->freed && region->array.address == handle &&
      region->array.bytes == sizeof object) {
    std::memcpy(&object, region->data, sizeof object);
    if (object.tag == tag && object.is_valid()) return object;
  }
  warp.report(instruction, lanes, FindingKind::invalid_pointer, Severity::error,
              [&] { return describe_bad_object(handle, region, tag); });
  give_zeros(warp, instruction, lanes);
  return std::nullopt;
}

bool check_shape(Warp& warp, const Instruction& instruction, LaneMask lanes,
                 const TextureDescriptor& object) {
  const auto& form = instruction.as<TextureForm>();
  const TextureShape shape = object.storage.shape;
  const TextureShape asked = form.shape == TextureShape::line && form.integer_coordinates
                                 ? TextureShape::linear_memory
                                 : form.shape;
  if (reaches(asked, object)) return true;
  warp.report(instruction, lanes, FindingKind::api_misuse, Severity::error, [&] {
    return std::pair{
        fmt::format("a {} access to a {} {} reaches no texel", name_of(asked), name_of(shape),
                    name_of(object.tag)),
        std::max(shape, asked) == TextureShape::linear_memory
            ? "tex1Dfetch is for linear memory, and linear memory is only for tex1Dfetch. The "
              "other "
              "fetches need a CUDA array or pitched memory."
            : "Use the function for the array's own shape, which its extent and flags decide."};
  });
  give_zeros(warp, instruction, lanes);
  return false;
}

void give_zeros(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (const Operand to : instruction.operands().first(instruction.destinations))
    warp.write(to, lanes, [](std::uint32_t) { return 0; });
}

void access_texels(Warp& warp, const Instruction& instruction, const MemoryForm& form,
                   std::span<const Operand> data, const PerLane<DevicePointer>& addresses,
                   LaneMask lanes) {
  if (lanes == 0) return;
  const Operand address = instruction.operands().back();
  warp.write(address, lanes, [&](std::uint32_t lane) { return addresses[lane]; });
  Instruction access{.site = instruction.site, .form = form};
  for (const Operand element : data) access.operation.operands.push_back(element);
  access.operation.operands.push_back(address);
  switch (form.element_bytes) {
    case 1:
      return access_as<std::uint8_t>(warp, access, lanes);
    case 2:
      return access_as<std::uint16_t>(warp, access, lanes);
    case 4:
      return access_as<std::uint32_t>(warp, access, lanes);
    default:
      return access_as<std::uint64_t>(warp, access, lanes);
  }
}

void decode_texture_query(Decoder& decoder) {
  decoder.expect_operands(2);
  const auto query = decoder.take_one_of(
      {"width", "height", "depth", "array_size", "num_mipmap_levels", "normalized_coords"});
  const ptx::Operand& address = decoder.operand(1);
  if (!query || !decoder.take("b32") || address.kind != ptx::Operand::Kind::address)
    decoder.refuse();
  Instruction instruction{.handler = decoder.written().opcode == "txq"
                                         ? query_object<ObjectTag::texture>
                                         : query_object<ObjectTag::surface>,
                          .form = TextureForm{.query = static_cast<TextureForm::Query>(*query)}};
  add_destination(instruction, decoder.result(decoder.operand(0), ptx::Type::b32), ptx::Type::b32);
  add_source(instruction, decoder.value(address.members[0], ptx::Type::u64), ptx::Type::u64);
  decoder.emit(std::move(instruction));
}

}  // namespace workbook::sim
