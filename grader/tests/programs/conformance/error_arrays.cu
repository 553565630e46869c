// What the calls for arrays, textures and surfaces return, for good arguments and bad.
#include <cstdio>
#include <functional>

static void show(const char *what, cudaError_t error) {
  printf("%s: %s\n", what, cudaGetErrorName(error));
  cudaGetLastError();
}
#define TRY(...) show(#__VA_ARGS__, __VA_ARGS__)

const auto kSigned = cudaChannelFormatKindSigned, kUnsigned = cudaChannelFormatKindUnsigned,
           kFloat = cudaChannelFormatKindFloat;
const auto kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost,
           kAcross = cudaMemcpyDeviceToDevice;
const cudaChannelFormatDesc f32{32, 0, 0, 0, kFloat}, u8{8, 0, 0, 0, kUnsigned},
    s32{32, 0, 0, 0, kSigned}, f16{16, 0, 0, 0, kFloat}, f32x4{32, 32, 32, 32, kFloat};
float host[4096];
char *device;

static void describe(cudaArray_t array) {
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
  cudaArrayGetInfo(&format, &extent, &flags, array);
  printf("[%d %d %d %d kind %d, %zu x %zu x %zu, flags %u] ", format.x, format.y, format.z,
         format.w, format.f, extent.width, extent.height, extent.depth, flags);
}

static cudaError_t allocate(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaArray_t array = nullptr;
  const cudaError_t error = cudaMalloc3DArray(&array, &format, extent, flags);
  if (error == cudaSuccess && array != nullptr) describe(array);
  cudaFreeArray(array);
  return error;
}

static cudaError_t allocate_2d(size_t width, size_t height, unsigned flags = 0) {
  cudaArray_t array = nullptr;
  const cudaError_t error = cudaMallocArray(&array, &f32, width, height, flags);
  if (error == cudaSuccess && array != nullptr) describe(array);
  cudaFreeArray(array);
  return error;
}

static cudaError_t mipmap(cudaExtent extent, unsigned levels, unsigned level, unsigned flags = 0) {
  cudaMipmappedArray_t chain = nullptr;
  cudaError_t error = cudaMallocMipmappedArray(&chain, &f32, extent, levels, flags);
  if (error != cudaSuccess || chain == nullptr) return error;
  printf("made ");
  cudaArray_t array;
  error = cudaGetMipmappedArrayLevel(&array, chain, level);
  if (error == cudaSuccess) describe(array);
  cudaFreeMipmappedArray(chain);
  return error;
}

static cudaArray_t make(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags = 0) {
  cudaArray_t array;
  cudaMalloc3DArray(&array, &format, extent, flags);
  return array;
}

static void allocations() {
  TRY(allocate({8, 8, 8, 0, kUnsigned}, {4, 4, 0}));
  TRY(allocate({8, 16, 0, 0, kUnsigned}, {4, 4, 0}));
  TRY(allocate({8, 0, 8, 0, kUnsigned}, {4, 4, 0}));
  TRY(allocate({8, 0, 0, 0, kFloat}, {4, 4, 0}));
  TRY(allocate({64, 0, 0, 0, kFloat}, {4, 4, 0}));
  TRY(allocate({4, 0, 0, 0, kSigned}, {4, 4, 0}));
  TRY(allocate({0, 0, 0, 0, cudaChannelFormatKindNone}, {4, 4, 0}));
  TRY(allocate({16, 16, 0, 0, kFloat}, {4, 0, 0}));
  TRY(allocate({8, 8, 0, 0, cudaChannelFormatKindUnsignedNormalized8X2}, {4, 0, 0}));
  TRY(allocate({8, 0, 0, 0, cudaChannelFormatKindSignedNormalized16X1}, {4, 0, 0}));
  TRY(allocate(f32, {0, 0, 0}));
  TRY(allocate(f32, {0, 4, 0}));
  TRY(allocate(f32, {4, 0, 4}));
  TRY(allocate(f32, {4, 1, 1}));
  TRY(allocate(f32, {4, 0, 4}, cudaArrayLayered));
  TRY(allocate(f32, {4, 4, 0}, cudaArrayLayered));
  TRY(allocate(f32, {4, 4, 6}, cudaArrayCubemap));
  TRY(allocate(f32, {4, 5, 6}, cudaArrayCubemap));
  TRY(allocate(f32, {4, 4, 12}, cudaArrayCubemap));
  TRY(allocate(f32, {4, 4, 12}, cudaArrayCubemap | cudaArrayLayered));
  TRY(allocate(f32, {4, 4, 8}, cudaArrayCubemap | cudaArrayLayered));
  TRY(allocate(f32, {4, 4, 0}, cudaArrayTextureGather | cudaArraySurfaceLoadStore));
  TRY(allocate(f32, {4, 0, 0}, cudaArrayTextureGather));
  TRY(allocate(f32, {4, 4, 4}, cudaArrayTextureGather));
  TRY(allocate(f32, {4, 4, 0}, 0x1000));
  TRY(allocate(u8, {131072, 0, 0}));
  TRY(allocate(u8, {131073, 0, 0}));
  TRY(allocate(u8, {32769, 0, 0}, cudaArraySurfaceLoadStore));
  TRY(allocate(u8, {131073, 1, 0}));
  TRY(allocate(u8, {1, 65537, 0}));
  TRY(allocate(u8, {32769, 1, 0}, cudaArrayTextureGather));
  TRY(allocate(u8, {16385, 1, 1}));
  TRY(allocate(u8, {1, 1, 32768}));
  TRY(allocate(u8, {1, 1, 32769}));
  TRY(allocate(u8, {1, 1, 2049}, cudaArrayLayered));
  TRY(allocate(u8, {32769, 1, 1}, cudaArrayLayered));
  TRY(allocate_2d(4, 0));
  TRY(allocate_2d(0, 4));
  TRY(allocate_2d(4, 4, cudaArrayLayered));
  TRY(allocate_2d(4, 4, cudaArrayCubemap));
  TRY(allocate_2d(-4, 4));
  cudaArray_t array;
  TRY(cudaMallocArray(nullptr, &f32, 4, 4));
  TRY(cudaMallocArray(&array, nullptr, 4, 4));
  TRY(cudaFreeArray(nullptr));
  TRY(cudaFreeMipmappedArray(nullptr));
  cudaChannelFormatDesc format;
  TRY(cudaGetChannelDesc(&format, nullptr));
  TRY(cudaArrayGetInfo(&format, nullptr, nullptr, nullptr));
  TRY(cudaGetMipmappedArrayLevel(&array, nullptr, 0));
  TRY(mipmap({13, 5, 0}, 4, 3));
  TRY(mipmap({13, 5, 0}, 4, 4));
  TRY(mipmap({13, 5, 0}, 9, 3));
  TRY(mipmap({13, 5, 0}, 9, 4));
  TRY(mipmap({13, 5, 0}, 0, 0));
  TRY(mipmap({4, 4, 16}, 5, 3));
  TRY(mipmap({8, 0, 16}, 5, 3, cudaArrayLayered));
  TRY(mipmap({8, 0, 16}, 5, 4, cudaArrayLayered));
  TRY(mipmap({8, 8, 6}, 2, 1, cudaArrayCubemap | cudaArraySurfaceLoadStore));
  TRY(mipmap({32769, 1, 0}, 2, 1));
  TRY(mipmap({0, 0, 0}, 1, 0));
  size_t width = 0;
  TRY(cudaDeviceGetTexture1DLinearMaxWidth(&width, &f32x4, 0));
  printf("%zu\n", width);
}

static cudaError_t volume(cudaArray_t to, cudaExtent extent,
                          const std::function<void(cudaMemcpy3DParms &)> &change = nullptr) {
  cudaMemcpy3DParms p{};
  p.srcPtr = make_cudaPitchedPtr(host, 32, 8, 4);
  p.dstArray = to;
  p.extent = extent;
  p.kind = kUp;
  if (change) change(p);
  return cudaMemcpy3D(&p);
}
#define WITH(...) [&](auto &p) { __VA_ARGS__; }

static void copies() {
  cudaArray_t line = make(f32, {8, 0, 0}), plane = make(f32, {8, 4, 0}), cube = make(f32, {8, 4, 2}),
              bytes = make(u8, {32, 4, 0}), layers = make(f32, {8, 0, 2}, cudaArrayLayered);
  TRY(cudaMemcpy2DToArray(plane, 0, 0, host, 32, 32, 4, kUp));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, host, 32, 32, 5, kUp));
  TRY(cudaMemcpy2DToArray(plane, 4, 0, host, 32, 32, 4, kUp));
  TRY(cudaMemcpy2DToArray(plane, 2, 0, host, 32, 8, 4, kUp));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, host, 32, 7, 4, kUp));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, host, 8, 32, 4, kUp));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, host, 8, 32, 1, kUp));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, host, 0, 32, 1, kUp));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, host, 33, 32, 4, kUp));
  TRY(cudaMemcpy2DToArray(plane, 99, 99, host, 32, 0, 4, kUp));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, host, 32, 32, 4, kDown));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, host, 32, 32, 4, cudaMemcpyHostToHost));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, host, 32, 32, 4, kAcross));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, host, 32, 32, 4, cudaMemcpyDefault));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, device, 32, 32, 4, kUp));
  TRY(cudaMemcpy2DToArray(plane, 0, 0, nullptr, 32, 32, 4, kUp));
  TRY(cudaMemcpy2DToArray(nullptr, 0, 0, host, 32, 32, 4, kUp));
  TRY(cudaMemcpy2DToArray(line, 0, 0, host, 32, 32, 1, kUp));
  TRY(cudaMemcpy2DToArray(line, 0, 0, host, 32, 32, 2, kUp));
  TRY(cudaMemcpy2DToArray(cube, 0, 0, host, 32, 32, 4, kUp));
  TRY(cudaMemcpy2DToArray(cube, 0, 0, host, 32, 32, 8, kUp));
  TRY(cudaMemcpy2DFromArray(host, 32, plane, 0, 0, 32, 4, kUp));
  TRY(cudaMemcpy2DFromArray(host, 16, plane, 0, 0, 32, 4, kDown));
  TRY(cudaMemcpy2DFromArray(host, 32, plane, 0, 1, 32, 4, kDown));
  TRY(cudaMemcpy2DArrayToArray(bytes, 0, 0, plane, 0, 0, 32, 4));
  TRY(cudaMemcpy2DArrayToArray(bytes, 0, 0, plane, 0, 0, 32, 4, kUp));
  TRY(cudaMemcpy2DArrayToArray(bytes, 0, 0, plane, 0, 0, 32, 4, cudaMemcpyDefault));
  TRY(cudaMemcpy2DArrayToArray(bytes, 0, 1, plane, 0, 0, 32, 4));
  TRY(cudaMemcpyToArray(plane, 0, 0, host, 128, kUp));
  TRY(cudaMemcpyToArray(plane, 0, 0, host, 132, kUp));
  TRY(cudaMemcpyToArray(plane, 8, 1, host, 80, kUp));
  TRY(cudaMemcpyToArray(plane, 40, 0, host, 8, kUp));
  TRY(cudaMemcpyToArray(plane, 0, 0, host, 7, kUp));
  TRY(cudaMemcpyToArray(plane, 0, 0, host, 128, kDown));
  TRY(cudaMemcpyToArray(cube, 0, 0, host, 128, kUp));
  TRY(cudaMemcpyToArray(cube, 0, 0, host, 256, kUp));
  TRY(cudaMemcpyToArray(nullptr, 0, 0, host, 8, kUp));
  TRY(cudaMemcpyFromArray(host, plane, 0, 3, 36, kDown));
  TRY(cudaMemcpyArrayToArray(line, 0, 0, plane, 16, 1, 32));
  TRY(cudaMemcpyArrayToArray(line, 0, 0, plane, 0, 0, 64));
  TRY(volume(cube, {8, 4, 2}));
  TRY(volume(cube, {32, 4, 2}));
  TRY(volume(cube, {32, 4, 2}, WITH(p.srcPtr.pitch = 128)));
  TRY(volume(cube, {8, 4, 3}));
  TRY(volume(cube, {8, 4, 0}));
  TRY(volume(cube, {8, 4, 2}, WITH(p.srcPtr.pitch = 8)));
  TRY(volume(cube, {8, 1, 1}, WITH(p.srcPtr.pitch = 8)));
  TRY(volume(cube, {8, 4, 2}, WITH(p.srcPtr.ysize = 2)));
  TRY(volume(cube, {8, 4, 1}, WITH(p.srcPtr.ysize = 0)));
  TRY(volume(cube, {8, 4, 2}, WITH(p.srcPos.x = 4)));
  TRY(volume(cube, {4, 4, 2}, WITH(p.dstPos.x = 4)));
  TRY(volume(cube, {4, 4, 2}, WITH(p.dstPos.x = 5)));
  TRY(volume(cube, {8, 4, 2}, WITH(p.kind = kDown)));
  TRY(volume(cube, {8, 4, 2}, WITH(p.kind = cudaMemcpyHostToHost)));
  TRY(volume(cube, {8, 4, 2}, WITH(p.dstPtr = p.srcPtr)));
  TRY(volume(cube, {8, 4, 1}, WITH(p.srcPtr = {}, p.srcArray = plane, p.kind = kAcross)));
  TRY(volume(cube, {8, 4, 1}, WITH(p.srcPtr = {}, p.srcArray = plane)));
  TRY(volume(cube, {8, 4, 1}, WITH(p.srcPtr = {}, p.srcArray = bytes, p.kind = kAcross)));
  TRY(volume(plane, {8, 4, 1}));
  TRY(volume(layers, {8, 1, 2}));
  TRY(volume(layers, {8, 2, 1}));
  for (cudaArray_t array : {line, plane, cube, bytes, layers}) cudaFreeArray(array);
}

static cudaResourceDesc over(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.res.array.array = array;
  return resource;
}

static cudaResourceDesc linear(void *start, cudaChannelFormatDesc format, size_t bytes) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {start, format, bytes};
  return resource;
}

static cudaResourceDesc pitched(void *start, size_t width, size_t height, size_t pitch) {
  cudaResourceDesc resource{cudaResourceTypePitch2D};
  resource.res.pitch2D = {start, f32, width, height, pitch};
  return resource;
}

static cudaError_t texture(cudaResourceDesc resource,
                           const std::function<void(cudaTextureDesc &)> &change = nullptr,
                           const cudaResourceViewDesc *view = nullptr) {
  cudaTextureDesc how{};
  if (change) change(how);
  cudaTextureObject_t object;
  const cudaError_t error = cudaCreateTextureObject(&object, &resource, &how, view);
  if (error != cudaSuccess) return error;
  cudaResourceViewDesc seen{};
  cudaGetTextureObjectTextureDesc(&how, object);
  cudaGetTextureObjectResourceDesc(&resource, object);
  const cudaError_t view_error = cudaGetTextureObjectResourceViewDesc(&seen, object);
  printf("[type %d, address %d, filter %d, read %d, normalised %d, view %d] ", resource.resType,
         how.addressMode[0], how.filterMode, how.readMode, how.normalizedCoords, view_error);
  return cudaDestroyTextureObject(object);
}

static cudaError_t viewed(cudaArray_t array, cudaResourceViewDesc view) {
  return texture(over(array), nullptr, &view);
}

static cudaError_t surface(cudaResourceDesc resource) {
  cudaSurfaceObject_t object;
  const cudaError_t error = cudaCreateSurfaceObject(&object, &resource);
  return error != cudaSuccess ? error : cudaDestroySurfaceObject(object);
}

static void objects() {
  cudaArray_t floats = make(f32, {8, 4, 0}), bytes = make(u8, {8, 4, 0}), ints = make(s32, {8, 4, 0}),
              halves = make(f16, {8, 4, 0}), layers = make(f32, {8, 4, 3}, cudaArrayLayered),
              writable = make(f32, {8, 4, 0}, cudaArraySurfaceLoadStore),
              unit = make({8, 0, 0, 0, cudaChannelFormatKindUnsignedNormalized8X1}, {8, 4, 0});
  const auto kLinear = cudaFilterModeLinear;
  const auto kAsFloat = cudaReadModeNormalizedFloat;
  TRY(texture(over(floats)));
  TRY(texture(over(nullptr)));
  TRY(texture(over(floats), WITH(p.readMode = kAsFloat)));
  TRY(texture(over(halves), WITH(p.readMode = kAsFloat)));
  TRY(texture(over(halves), WITH(p.filterMode = kLinear)));
  TRY(texture(over(ints), WITH(p.readMode = kAsFloat)));
  TRY(texture(over(ints), WITH(p.filterMode = kLinear)));
  TRY(texture(over(ints), WITH(p.filterMode = kLinear, p.readMode = kAsFloat)));
  TRY(texture(over(bytes), WITH(p.filterMode = kLinear)));
  TRY(texture(over(bytes), WITH(p.mipmapFilterMode = kLinear)));
  TRY(texture(over(bytes), WITH(p.filterMode = kLinear, p.readMode = kAsFloat)));
  TRY(texture(over(unit), WITH(p.filterMode = kLinear)));
  TRY(texture(over(unit), WITH(p.readMode = kAsFloat)));
  TRY(texture(over(floats), WITH(p.addressMode[0] = cudaAddressModeMirror)));
  TRY(texture(over(floats), WITH(p.addressMode[0] = cudaTextureAddressMode(7))));
  TRY(texture(over(floats), WITH(p.filterMode = cudaTextureFilterMode(7))));
  TRY(texture(over(floats), WITH(p.readMode = cudaTextureReadMode(7))));
  TRY(texture(over(floats), WITH(p.sRGB = 1, p.normalizedCoords = 5, p.maxAnisotropy = 99)));
  TRY(texture(cudaResourceDesc{cudaResourceType(9)}));
  TRY(texture(linear(device, f32, 1024)));
  TRY(texture(linear(device, f32, 1022)));
  TRY(texture(linear(device, f32, 0)));
  TRY(texture(linear(device, f32, 8192 + 512)));
  TRY(texture(linear(device, f32, size_t(1) << 32)));
  TRY(texture(linear(device + 4, f32, 1024)));
  TRY(texture(linear(device + 256, f32, 1024)));
  TRY(texture(linear(device + 512, f32, 1024)));
  TRY(texture(linear(nullptr, f32, 1024)));
  TRY(texture(linear(host, f32, 1024)));
  TRY(texture(linear(device, {}, 1024)));
  TRY(texture(linear(device, {32, 32, 32, 0, kFloat}, 1200)));
  TRY(texture(linear(device, f32, 1024), WITH(p.filterMode = kLinear, p.normalizedCoords = 1)));
  TRY(texture(linear(device, s32, 1024), WITH(p.filterMode = kLinear)));
  TRY(texture(pitched(device, 8, 4, 32)));
  TRY(texture(pitched(device, 8, 4, 48)));
  TRY(texture(pitched(device, 32, 4, 32)));
  TRY(texture(pitched(device, 0, 4, 32)));
  TRY(texture(pitched(device, 8, 4, 0)));
  TRY(texture(pitched(device, 8, 300, 32)));
  TRY(texture(pitched(device, 8, 70000, 32)));
  TRY(texture(pitched(device + 32, 8, 4, 32)));
  TRY(viewed(floats, {cudaResViewFormatUnsignedChar4, 8, 4}));
  TRY(viewed(floats, {cudaResViewFormatUnsignedChar1, 8, 4}));
  TRY(viewed(floats, {cudaResViewFormatNone, 8, 4}));
  TRY(viewed(floats, {cudaResViewFormatFloat1, 4, 4}));
  TRY(viewed(floats, {cudaResViewFormatFloat1, 8, 4, 0, 0, 1}));
  TRY(viewed(layers, {cudaResViewFormatFloat1, 8, 4, 3, 0, 0, 1, 2}));
  TRY(viewed(layers, {cudaResViewFormatFloat1, 8, 4, 3, 0, 0, 1, 3}));
  const cudaResourceViewDesc view{cudaResViewFormatFloat1, 256};
  TRY(texture(linear(device, f32, 1024), nullptr, &view));
  TRY(surface(over(writable)));
  TRY(surface(over(floats)));
  TRY(surface(over(nullptr)));
  TRY(surface(linear(device, f32, 1024)));
  TRY(surface(pitched(device, 8, 4, 32)));

  cudaResourceDesc resource = over(writable);
  cudaTextureDesc how{};
  cudaTextureObject_t object;
  TRY(cudaCreateTextureObject(nullptr, &resource, &how, nullptr));
  TRY(cudaCreateTextureObject(&object, nullptr, &how, nullptr));
  TRY(cudaCreateTextureObject(&object, &resource, nullptr, nullptr));
  TRY(cudaDestroyTextureObject(0));
  TRY(cudaDestroySurfaceObject(0));
  TRY(cudaGetTextureObjectTextureDesc(&how, 0));
  TRY(cudaGetSurfaceObjectResourceDesc(&resource, 0));
  resource = over(writable);
  cudaCreateTextureObject(&object, &resource, &how, nullptr);
  TRY(cudaDestroyTextureObject(object));
  TRY(cudaDestroyTextureObject(object));
  cudaCreateSurfaceObject(&object, &resource);
  TRY(cudaDestroySurfaceObject(object));
  TRY(cudaDestroySurfaceObject(object));
  for (cudaArray_t array : {floats, bytes, ints, halves, layers, writable, unit}) cudaFreeArray(array);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMalloc(&device, 8192);
  allocations();
  copies();
  objects();
  cudaFree(device);
}
