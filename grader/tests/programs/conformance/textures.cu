// Samples textures of every shape and format, in every mode, and prints a digest of each case.
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

enum Shape { k1D, k2D, k3D, kLayers1D, kLayers2D, kCube, kCubes, kLinear, kPitched, kGather };
const char *const kShapes[] = {"1D",   "2D",    "3D",     "1D layers", "2D layers",
                               "cube", "cubes", "linear", "pitched",   "gather"};
enum Detail { kBase, kLevel, kGradient };
constexpr int kPoints = 128;

struct Point {
  float x, y, z, level, slope;
  int layer;
};

template <typename T>
__global__ void sample(cudaTextureObject_t t, Shape shape, Detail detail, const Point *points,
                       T *out) {
  const Point p = points[threadIdx.x];
  T &r = out[threadIdx.x];
  if (detail == kGradient) r = tex2DGrad<T>(t, p.x, p.y, {p.slope, 0}, {0, p.slope / 4});
  else if (detail == kLevel && shape == k1D) r = tex1DLod<T>(t, p.x, p.level);
  else if (detail == kLevel && shape == k2D) r = tex2DLod<T>(t, p.x, p.y, p.level);
  else if (detail == kLevel && shape == k3D) r = tex3DLod<T>(t, p.x, p.y, p.z, p.level);
  else if (detail == kLevel) r = tex2DLayeredLod<T>(t, p.x, p.y, p.layer, p.level);
  else if (shape == k1D) r = tex1D<T>(t, p.x);
  else if (shape == k3D) r = tex3D<T>(t, p.x, p.y, p.z);
  else if (shape == kLayers1D) r = tex1DLayered<T>(t, p.x, p.layer);
  else if (shape == kLayers2D) r = tex2DLayered<T>(t, p.x, p.y, p.layer);
  else if (shape == kCube) r = texCubemap<T>(t, p.x, p.y, p.z);
  else if (shape == kCubes) r = texCubemapLayered<T>(t, p.x, p.y, p.z, p.layer);
  else if (shape == kLinear) r = tex1Dfetch<T>(t, int(p.x));
  else if (shape == kGather) r = tex2Dgather<T>(t, p.x, p.y, 1);
  else r = tex2D<T>(t, p.x, p.y);
}

struct Case {
  Shape shape;
  cudaChannelFormatDesc format;
  cudaTextureDesc how;
  Detail detail = kBase;
};

unsigned long long seed;
unsigned next() { return (seed = seed * 6364136223846793005ULL + 1442695040888963407ULL) >> 32; }
float between(int low, int high) { return low + next() % ((high - low) << 16) / 65536.0f; }

std::vector<char> random_texels(const cudaChannelFormatDesc &format, size_t bytes) {
  std::vector<char> texels(bytes);
  for (size_t at = 0; at < bytes; at += format.x / 8) {
    unsigned bits = next();
    const float value = int(bits) / 1e9f;
    if (format.f == cudaChannelFormatKindFloat) {
      memcpy(&bits, &value, 4);
      if (format.x == 16) bits = __half_raw(__float2half(value)).x;
    }
    memcpy(&texels[at], &bits, format.x / 8);
  }
  return texels;
}

void fill(cudaArray_t array, size_t texel_bytes) {
  cudaChannelFormatDesc format;
  cudaMemcpy3DParms copy{};
  cudaArrayGetInfo(&format, &copy.extent, nullptr, array);
  auto &[width, height, depth] = copy.extent;
  height = std::max<size_t>(height, 1);
  depth = std::max<size_t>(depth, 1);
  std::vector<char> texels = random_texels(format, width * height * depth * texel_bytes);
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), width * texel_bytes, width, height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
}

cudaResourceDesc make_resource(const Case &c, cudaExtent extent, unsigned flags) {
  const size_t texel_bytes = (c.format.x + c.format.y + c.format.z + c.format.w) / 8;
  cudaResourceDesc resource{};
  if (c.shape == kLinear || c.shape == kPitched) {
    void *start;
    const std::vector<char> texels = random_texels(c.format, 512 * extent.height);
    cudaMalloc(&start, texels.size());
    cudaMemcpy(start, texels.data(), texels.size(), cudaMemcpyHostToDevice);
    resource.resType = c.shape == kLinear ? cudaResourceTypeLinear : cudaResourceTypePitch2D;
    if (c.shape == kLinear) resource.res.linear = {start, c.format, extent.width * texel_bytes};
    else resource.res.pitch2D = {start, c.format, extent.width, extent.height, 512};
  } else if (c.detail == kBase) {
    cudaMalloc3DArray(&resource.res.array.array, &c.format, extent, flags);
    fill(resource.res.array.array, texel_bytes);
  } else {
    resource.resType = cudaResourceTypeMipmappedArray;
    cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &c.format, extent, 3, flags);
    for (int level = 0; level < 3; level++) {
      cudaArray_t array;
      cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level);
      fill(array, texel_bytes);
    }
  }
  return resource;
}

Point *points;
uint4 *results;

void run(Case c) {
  seed = 1;
  const bool cube = c.shape == kCube || c.shape == kCubes;
  const bool layered = c.shape == kLayers1D || c.shape == kLayers2D || c.shape == kCubes;
  cudaExtent extent{13, 6, c.shape == k3D || layered ? 3U : 0U};
  if (c.shape == k1D || c.shape == kLayers1D) extent.height = 0;
  if (cube) extent = {6, 6, layered ? 18U : 6U};
  if (c.detail == kGradient) extent = {16, 16, 0};
  const cudaResourceDesc resource =
      make_resource(c, extent, (layered ? cudaArrayLayered : 0) | (cube ? cudaArrayCubemap : 0) |
                                   (c.shape == kGather ? cudaArrayTextureGather : 0));
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &c.how, nullptr);

  std::vector<Point> at(kPoints);
  for (Point &p : at) {
    p = {between(-2, 15), between(-2, 8), between(-1, 4), between(-1, 4),
         ldexpf(1, next() % 5) / 32, int(next() % 4)};
    if (c.how.normalizedCoords) p.x = between(-2, 2), p.y = between(-2, 2), p.z = between(-2, 2);
  }
  cudaMemcpy(points, at.data(), sizeof(Point) * kPoints, cudaMemcpyHostToDevice);
  const bool floats = c.format.f == cudaChannelFormatKindFloat || c.how.readMode;
  if (floats) sample<<<1, kPoints>>>(texture, c.shape, c.detail, points, (float4 *)results);
  else sample<<<1, kPoints>>>(texture, c.shape, c.detail, points, results);
  unsigned words[4 * kPoints], digest = 0;
  const cudaError_t error = cudaMemcpy(words, results, sizeof words, cudaMemcpyDeviceToHost);
  double sum = 0;
  for (unsigned word : words) {
    digest = (digest << 5 | digest >> 27) * 16777619 + word;
    float value;
    memcpy(&value, &word, 4);
    sum += floats ? fabs(value) : 0;
  }
  printf("%s, %c%d x%d, address %d, filter %d/%d, normalised %d, read %d, sRGB %d, detail %d: ",
         kShapes[c.shape], "suf"[c.format.f], c.format.x, c.format.z ? 4 : c.format.y ? 2 : 1,
         c.how.addressMode[0], c.how.filterMode, c.how.mipmapFilterMode, c.how.normalizedCoords,
         c.how.readMode, c.how.sRGB, c.detail);
  printf("%08x %.0f%s\n", digest, sum, error != cudaSuccess || cudaGetLastError() ? " failed" : "");

  cudaDestroyTextureObject(texture);
  if (c.detail != kBase) cudaFreeMipmappedArray(resource.res.mipmap.mipmap);
  else if (resource.resType == cudaResourceTypeArray) cudaFreeArray(resource.res.array.array);
  else cudaFree(resource.res.linear.devPtr);
}

cudaTextureDesc modes(int address, int filter, int normalised, int read = 0) {
  cudaTextureDesc how{};
  for (auto &mode : how.addressMode) mode = cudaTextureAddressMode(address);
  how.filterMode = cudaTextureFilterMode(filter);
  how.readMode = cudaTextureReadMode(read);
  how.normalizedCoords = normalised;
  return how;
}

int main() {
  cudaMalloc(&points, sizeof(Point) * kPoints);
  cudaMalloc(&results, sizeof(uint4) * kPoints);
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float4>();
  for (int filter : {0, 1}) {
    for (Shape shape : {k1D, k2D, k3D, kLayers1D, kLayers2D, kPitched})
      for (int address = 0; address < 4; address++)
        for (int normalised : {0, 1}) run({shape, floats, modes(address, filter, normalised)});
    for (Shape shape : {kCube, kCubes})
      for (int address : {0, 1}) run({shape, floats, modes(address, filter, 1)});
    for (int mipmap_filter : {0, 1}) {
      cudaTextureDesc how = modes(1, filter, 1);
      how.mipmapFilterMode = cudaTextureFilterMode(mipmap_filter);
      how.maxMipmapLevelClamp = 2;
      for (Shape shape : {k1D, k2D, k3D, kLayers2D}) run({shape, floats, how, kLevel});
      run({k2D, floats, how, kGradient});
    }
  }
  for (int address = 0; address < 4; address++) run({kGather, floats, modes(address, 0, 1)});
  for (int kind = 0; kind < 3; kind++)
    for (int bits = kind == 2 ? 16 : 8; bits <= 32; bits *= 2)
      for (int channels : {1, 2, 4})
        for (int read = 0; read <= (kind < 2 && bits < 32); read++) {
          const int wide = channels == 4 ? bits : 0;
          const auto format = cudaCreateChannelDesc(bits, channels > 1 ? bits : 0, wide, wide,
                                                    cudaChannelFormatKind(kind));
          run({kLinear, format, modes(1, 0, 0, read)});
          for (int filter = 0; filter <= (kind == 2 || read); filter++) {
            cudaTextureDesc how = modes(3, filter, 0, read);
            const float border[] = {0.3f, -0.7f, 1.6f, 77};
            memcpy(how.borderColor, border, sizeof border);
            run({k2D, format, how});
            how.sRGB = 1;
            if (kind == 1 && bits == 8 && read && !filter) run({k2D, format, how});
          }
        }
  cudaFree(points);
  cudaFree(results);
}
