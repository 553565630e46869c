#include "runtime/server/cuda_arrays.hpp"

#include <fmt/core.h>

#include "runtime/server/call_failure.hpp"

namespace workbook::runtime {
namespace {

/// Just below device memory, where Linux maps nothing by itself.
constexpr Handle kFirstArrayHandle = 0x1f00'0000'0000, kArrayHandleStep = 256;
constexpr std::size_t kMostTextureObjects = 1 << 20;

}  // namespace

Handle CudaArrays::add(const CudaArray& array) {
  const auto give_handle = [&](const CudaArray& added) {
    return arrays_.emplace(kFirstArrayHandle + kArrayHandleStep * handles_given_++, added)
        .first->first;
  };
  const Handle handle = give_handle(array);
  if (array.role != CudaArray::Role::mipmapped) return handle;
  CudaArray level = array;
  level.role = CudaArray::Role::level;
  level.storage.levels = 1;
  for (std::uint32_t number = 0; number < array.storage.levels; ++number) {
    level.storage.base = array.storage.level(number);
    level.name = fmt::format("level {} of {}", number, array.name);
    give_handle(level);
  }
  return handle;
}

Handle CudaArrays::level_of(Handle mipmapped, std::uint32_t level) {
  return mipmapped + kArrayHandleStep * (level + 1);
}

const CudaArray* CudaArrays::find(Handle handle) const {
  const auto found = arrays_.find(handle);
  return found != arrays_.end() ? &found->second : nullptr;
}

const CudaArray& CudaArrays::any_array(Handle handle, std::string_view role) const {
  if (const CudaArray* array = find(handle)) return *array;
  const bool was_given = handle % kArrayHandleStep == 0 &&
                         (handle - kFirstArrayHandle) / kArrayHandleStep < handles_given_;
  throw CallFailure{cudaErrorInvalidResourceHandle,
                    fmt::format("the {} {}", role,
                                handle == 0 ? "is null"
                                : was_given ? "has been freed"
                                            : "is not a CUDA array"),
                    was_given ? "" : "An array comes from cudaMallocArray or cudaMalloc3DArray."};
}

const CudaArray& CudaArrays::array(Handle handle, std::string_view role) const {
  const CudaArray& array = any_array(handle, role);
  if (array.role != CudaArray::Role::mipmapped) return array;
  throw CallFailure{cudaErrorInvalidResourceHandle,
                    fmt::format("the {}, {}, is mipmapped", role, array.name),
                    "cudaGetMipmappedArrayLevel gives one of its levels as an array."};
}

const CudaArray& CudaArrays::mipmapped_array(Handle handle) const {
  const CudaArray& array = any_array(handle, "mipmapped array");
  if (array.role == CudaArray::Role::mipmapped) return array;
  throw CallFailure{cudaErrorInvalidResourceHandle,
                    fmt::format("{} is not a mipmapped array", array.name)};
}

void CudaArrays::remove(Handle handle) {
  const CudaArray array = arrays_.extract(handle).mapped();
  if (array.role != CudaArray::Role::mipmapped) return;
  for (std::uint32_t level = 0; level < array.storage.levels; ++level)
    arrays_.erase(level_of(handle, level));
}

std::optional<Handle> CudaArrays::add_object(Device& device, const TextureObject& object,
                                             const TextureDescriptor& descriptor,
                                             const StreamOrder& order) {
  if (objects_.size() >= kMostTextureObjects) return std::nullopt;
  const auto handle = device.allocate(sizeof descriptor, name_of(object.tag), 0);
  if (!handle) return std::nullopt;
  device.write(*handle, std::as_bytes(std::span(&descriptor, 1)), order);
  objects_.emplace(*handle, object);
  return handle;
}

const TextureObject& CudaArrays::object(Handle handle, TextureDescriptor::Tag tag) const {
  const auto found = objects_.find(handle);
  if (found != objects_.end() && found->second.tag == tag) return found->second;
  throw CallFailure{cudaErrorInvalidValue,
                    fmt::format("the {} was never created, or has been destroyed", name_of(tag))};
}

void CudaArrays::remove_object(Device& device, Handle handle) {
  objects_.erase(handle);
  device.release(handle);
}

void CudaArrays::reset(Device& device) {
  arrays_.clear();
  while (!objects_.empty()) remove_object(device, objects_.begin()->first);
}

}  // namespace workbook::runtime
