// A program's CUDA arrays, and its texture and surface objects.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "device/device.hpp"
#include "device/texture.hpp"
#include "runtime/server/texture_arguments.hpp"

namespace workbook::runtime {

struct CudaArray {
  /// A mipmapped array has a handle of its own, and one for each level.
  enum class Role { plain, mipmapped, level };
  static constexpr std::uint32_t kLayered = 1, kSurface = 2, kCubemap = 4, kGather = 8;

  Role role = Role::plain;
  std::string name;
  ChannelDesc channels;
  std::uint32_t flags = 0;
  TextureStorage storage;
};

struct TextureObject {
  TextureDescriptor::Tag tag;
  ResourceDesc resource;
  TextureDesc sampling;
  ResourceViewDesc view;
};

/// An array's handle is no address of memory, so that its use as a pointer is seen. Look-ups throw
/// CallFailure.
class CudaArrays {
 public:
  Handle add(const CudaArray& array);
  /// `role` says what the call takes it for, such as "source".
  const CudaArray& array(Handle handle, std::string_view role = "array") const;
  const CudaArray& mipmapped_array(Handle handle) const;
  static Handle level_of(Handle mipmapped, std::uint32_t level);
  /// Null unless it is a live array's handle.
  const CudaArray* find(Handle handle) const;
  /// With its levels. Its storage is the caller's to release.
  void remove(Handle handle);

  /// Nothing when there is no room.
  std::optional<Handle> add_object(Device& device, const TextureObject& object,
                                   const TextureDescriptor& descriptor, const StreamOrder& order);
  const TextureObject& object(Handle handle, TextureDescriptor::Tag tag) const;
  void remove_object(Device& device, Handle handle);

  /// Forgets all, as cudaDeviceReset does.
  void reset(Device& device);

 private:
  const CudaArray& any_array(Handle handle, std::string_view role) const;

  std::map<Handle, CudaArray> arrays_;
  std::map<Handle, TextureObject> objects_;
  std::uint64_t handles_given_ = 0;
};

}  // namespace workbook::runtime
