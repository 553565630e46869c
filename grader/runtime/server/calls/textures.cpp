// Texture and surface objects.
#include <fmt/core.h>

#include <algorithm>

#include "runtime/server/card.hpp"
#include "runtime/server/handler.hpp"
#include "runtime/server/transfer_checks.hpp"

namespace workbook::runtime::calls {
namespace {

using Tag = TextureDescriptor::Tag;
using ResourceType = ResourceDesc::Type;

constexpr Size kTextureAlignment = 512, kTexturePitchAlignment = 32;
constexpr Size kMostLinearTexels = 1 << 28;
constexpr Size kMostPitchedWidth = 131072, kMostPitchedHeight = 65000, kMostTexturePitch = 2097120;

bool is_over_array(const ResourceDesc& resource) {
  return resource.type == ResourceType::array || resource.type == ResourceType::mipmapped_array;
}

const CudaArray& array_of(const Session& session, const ResourceDesc& resource) {
  return resource.type == ResourceType::array ? session.arrays.array(resource.source)
                                              : session.arrays.mipmapped_array(resource.source);
}

TextureLevel linear_texels(const ResourceDesc& resource, TexelFormat format) {
  const Size texels = resource.width / format.bytes();
  if (texels == 0 || texels > kMostLinearTexels) {
    throw CallFailure{cudaErrorInvalidValue,
                      fmt::format("sizeInBytes is {}, and a texture has 1 to {} texels",
                                  resource.width, kMostLinearTexels)};
  }
  return {resource.source, static_cast<std::uint32_t>(texels)};
}

TextureLevel pitched_texels(const ResourceDesc& resource, TexelFormat format) {
  if (resource.width - 1 >= kMostPitchedWidth || resource.height - 1 >= kMostPitchedHeight ||
      resource.pitch > kMostTexturePitch) {
    throw CallFailure{cudaErrorInvalidValue,
                      fmt::format("no texture has {} x {} texels with a pitch of {} bytes",
                                  resource.width, resource.height, resource.pitch),
                      "The limits are maxTexture2DLinear in cudaDeviceProp."};
  }
  if (resource.pitch % kTexturePitchAlignment != 0) {
    throw CallFailure{cudaErrorInvalidValue,
                      fmt::format("the pitch, {} bytes, is not a multiple of {}", resource.pitch,
                                  kTexturePitchAlignment),
                      "Allocate with cudaMallocPitch, and use the pitch that it gives."};
  }
  if (resource.width * format.bytes() > resource.pitch) {
    throw CallFailure{cudaErrorInvalidValue,
                      fmt::format("rows of {} texels of {} bytes do not fit a pitch of {}",
                                  resource.width, format.bytes(), resource.pitch),
                      "The width is in texels, and the pitch in bytes."};
  }
  return {resource.source, static_cast<std::uint32_t>(resource.width),
          static_cast<std::uint32_t>(resource.height), 1,
          static_cast<std::uint32_t>(resource.pitch)};
}

TextureStorage storage_in_memory(Session& session, const ResourceDesc& resource) {
  const bool linear = resource.type == ResourceType::linear;
  if (!linear && resource.type != ResourceType::pitched)
    throw CallFailure{cudaErrorInvalidValue, "resType is not a cudaResourceType"};
  const TexelFormat format = resource.channels.format();
  TextureLevel base = linear ? linear_texels(resource, format) : pitched_texels(resource, format);
  const Endpoint memory =
      checked_endpoint(session, {base.start, base.pitch},
                       {Size{base.width} * format.bytes(), base.height}, "memory");
  if (memory.kind == MemoryKind::pageable) {
    throw CallFailure{cudaErrorInvalidValue, "devPtr is not a pointer to device memory"};
  }
  if (memory.kind == MemoryKind::registered)
    base.start = session.memory.device_view(memory.rows.start);
  // The simulator aligns variables less than a GPU does.
  if (const Size offset = base.start - session.device.find(base.start).value().array.address;
      offset % kTextureAlignment != 0) {
    throw CallFailure{cudaErrorInvalidValue,
                      fmt::format("devPtr is {} bytes into its allocation, which is not a multiple "
                                  "of {}",
                                  offset, kTextureAlignment),
                      "Start the texture at the allocation, and add the offset to the index."};
  }
  return {base, format, linear ? TextureShape::linear_memory : TextureShape::plane};
}

TextureDescriptor describe_storage(Tag tag, const TextureStorage& storage) {
  return {.tag = tag,
          .storage = storage,
          .layers = storage.is_layered() ? storage.base.slices / storage.slices_per_layer() : 1};
}

void apply_view(TextureDescriptor& texture, const ResourceViewDesc& view) {
  TextureStorage& storage = texture.storage;
  const TexelFormat format = view.format().value_or(storage.format);
  const auto [width, height, depth] = storage.extent();
  if (format.bytes() != storage.format.bytes() || view.width != width || view.height != height ||
      view.depth != depth) {
    throw CallFailure{
        cudaErrorInvalidValue,
        fmt::format("the view has {} x {} x {} of {}, and the array {} x {} x {} of {}", view.width,
                    view.height, view.depth, format.name(), width, height, depth,
                    storage.format.name()),
        "A view has the array's extent, and texels of the same size."};
  }
  if (view.first_level > view.last_level || view.last_level >= storage.levels ||
      view.first_layer > view.last_layer || view.last_layer >= texture.layers) {
    throw CallFailure{cudaErrorInvalidValue,
                      "the view names levels or layers that the array lacks"};
  }
  storage.format = format;
  storage.base = storage.level(view.first_level);
  storage.levels = view.last_level - view.first_level + 1;
  texture.first_layer = view.first_layer;
  texture.layers = view.last_layer - view.first_layer + 1;
}

void apply_sampling(TextureDescriptor& texture, const TextureDesc& how) {
  const TexelFormat format = texture.storage.format;
  if (how.filter_mode > 1 || how.mipmap_filter_mode > 1 || how.read_mode > 1 ||
      std::ranges::max(how.address_modes) > 3) {
    throw CallFailure{cudaErrorInvalidValue, "a mode in the cudaTextureDesc has no such value",
                      "Start from zeros: cudaTextureDesc description = {};"};
  }
  const bool normalisable = format.is_integer() && format.channel_bytes < 4;
  if (how.read_mode != 0 && !normalisable) {
    throw CallFailure{
        cudaErrorInvalidNormSetting,
        fmt::format("cudaReadModeNormalizedFloat is asked of {} texels", format.name()),
        "It is for integers of 8 or 16 bits. Use cudaReadModeElementType."};
  }
  texture.normalised_values |= how.read_mode;
  if (how.filter_mode != 0 && !texture.gives_floats()) {
    throw CallFailure{cudaErrorInvalidFilterSetting,
                      fmt::format("cudaFilterModeLinear is asked of {} texels that are read as "
                                  "integers",
                                  format.name()),
                      normalisable
                          ? "Only floats are filtered. Use cudaReadModeNormalizedFloat, and "
                            "fetch floats."
                          : "Only floats are filtered. Store floats, or use "
                            "cudaFilterModePoint."};
  }
  for (int axis = 0; axis < 3; ++axis)
    texture.address_modes[axis] = static_cast<AddressMode>(how.address_modes[axis]);
  texture.normalised_coordinates = how.normalised_coordinates != 0;
  texture.filters = how.filter_mode;
  texture.blends_levels = how.mipmap_filter_mode;
  texture.exact_level_blend = how.exact_level_blend != 0;
  texture.srgb = how.srgb != 0;
  texture.seamless = how.seamless != 0;
  texture.anisotropic = how.anisotropy > 1;
  std::ranges::copy(how.border, texture.border);
  texture.level_bias = how.level_bias;
  texture.least_level = how.least_level;
  texture.most_level = how.most_level;
}

void create_object(Session& session, Address result, const TextureObject& object,
                   const TextureDescriptor& descriptor) {
  // Only the simulator keeps a budget, and only it knows what a descriptor means.
  if (session.device.memory_budget() == nullptr) {
    throw CallFailure{cudaErrorNotSupported,
                      "a cell's textures and surfaces run only on the simulator", "",
                      FindingKind::unsupported};
  }
  session.write<Handle>(result, 0);
  const auto handle = session.arrays.add_object(session.device, object, descriptor,
                                                session.timeline.host_order(session.call));
  if (!handle) throw out_of_memory(session, sizeof descriptor);
  session.write(result, *handle);
}

void destroy_object(Session& session, Handle handle, Tag tag) {
  if (handle == 0) return;
  session.arrays.object(handle, tag);
  session.arrays.remove_object(session.device, handle);
}

}  // namespace

const Handler cudaCreateTextureObject = [](Session& session, Address result, Address resource,
                                           Address sampling, Address view) {
  TextureObject object{Tag::texture, session.read<ResourceDesc>(resource),
                       session.read<TextureDesc>(sampling)};
  const CudaArray* array =
      is_over_array(object.resource) ? &array_of(session, object.resource) : nullptr;
  TextureDescriptor texture = describe_storage(
      Tag::texture,
      array != nullptr ? array->storage : storage_in_memory(session, object.resource));
  texture.normalised_values =
      (array != nullptr ? array->channels : object.resource.channels).is_normalised();
  if (view != 0) {
    if (array == nullptr) throw CallFailure{cudaErrorInvalidValue, "only an array can have a view"};
    apply_view(texture, object.view.emplace(session.read<ResourceViewDesc>(view)));
  }
  apply_sampling(texture, object.sampling);
  create_object(session, result, object, texture);
};

const Handler cudaCreateSurfaceObject = [](Session& session, Address result, Address resource) {
  const TextureObject object{Tag::surface, session.read<ResourceDesc>(resource)};
  if (object.resource.type != ResourceType::array) {
    throw CallFailure{cudaErrorInvalidValue, "resType is not cudaResourceTypeArray",
                      "A surface lies in a CUDA array. A kernel writes other memory by a pointer."};
  }
  const CudaArray& array = array_of(session, object.resource);
  if ((array.flags & CudaArray::kSurface) == 0) {
    session.report(
        {.kind = FindingKind::api_misuse,
         .severity = Severity::note,
         .where = session.here(),
         .other = {kHostCallFile, array.call},
         .message = fmt::format("{} is allocated without cudaArraySurfaceLoadStore", array.name),
         .advice = "CUDA asks for that flag on the array of a surface, though not every "
                   "GPU needs it."});
  }
  create_object(session, result, object, describe_storage(Tag::surface, array.storage));
};

const Handler cudaDestroyTextureObject = [](Session& session, Handle handle) {
  destroy_object(session, handle, Tag::texture);
};

const Handler cudaDestroySurfaceObject = [](Session& session, Handle handle) {
  destroy_object(session, handle, Tag::surface);
};

const Handler cudaGetTextureObjectResourceDesc = [](Session& session, Address result,
                                                    Handle handle) {
  session.write(result, session.arrays.object(handle, Tag::texture).resource);
};

const Handler cudaGetSurfaceObjectResourceDesc = [](Session& session, Address result,
                                                    Handle handle) {
  session.write(result, session.arrays.object(handle, Tag::surface).resource);
};

const Handler cudaGetTextureObjectTextureDesc = [](Session& session, Address result,
                                                   Handle handle) {
  session.write(result, session.arrays.object(handle, Tag::texture).sampling);
};

const Handler cudaGetTextureObjectResourceViewDesc = [](Session& session, Address result,
                                                        Handle handle) {
  const std::optional<ResourceViewDesc>& view = session.arrays.object(handle, Tag::texture).view;
  if (!view) throw CallFailure{cudaErrorInvalidValue, "the texture object has no view"};
  session.write(result, *view);
};

const Handler cudaDeviceGetTexture1DLinearMaxWidth = [](Session& session, Address result,
                                                        Address channels, int device) {
  require_device(device);
  session.read<ChannelDesc>(channels).format();
  session.write(result, kMostLinearTexels);
};

}  // namespace workbook::runtime::calls
