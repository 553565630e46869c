// Reads and writes surfaces of every shape, and copies to, from and between arrays in every way.
#include <cstdio>
#include <numeric>
#include <vector>

enum Shape { k1D, k2D, k3D, kLayers1D, kLayers2D, kCube, kCubes };

template <cudaSurfaceBoundaryMode kMode, typename T>
__device__ T read(cudaSurfaceObject_t s, Shape shape, int x, int y, int z) {
  if (shape == k1D) return surf1Dread<T>(s, x, kMode);
  if (shape == k2D) return surf2Dread<T>(s, x, y, kMode);
  if (shape == k3D) return surf3Dread<T>(s, x, y, z, kMode);
  if (shape == kLayers1D) return surf1DLayeredread<T>(s, x, z, kMode);
  if (shape == kLayers2D) return surf2DLayeredread<T>(s, x, y, z, kMode);
  if (shape == kCube) return surfCubemapread<T>(s, x, y, z, kMode);
  return surfCubemapLayeredread<T>(s, x, y, z, kMode);
}

template <typename T>
__global__ void read_all(cudaSurfaceObject_t s, Shape shape, T *out) {
  const int x = (int(threadIdx.x) - 1) * sizeof(T), y = int(threadIdx.y) - 1, z = threadIdx.z;
  out += 2 * ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
  out[0] = read<cudaBoundaryModeZero, T>(s, shape, x, y, z);
  out[1] = read<cudaBoundaryModeClamp, T>(s, shape, x, y, z);
}

__global__ void write_all(cudaSurfaceObject_t s, Shape shape) {
  const int x = (int(threadIdx.x) - 1) * 4, y = int(threadIdx.y) - 1, z = threadIdx.z;
  const uchar4 value = make_uchar4(x, y, z, 200);
  const auto kMode = cudaBoundaryModeZero;
  if (shape == k1D && y == 0 && z == 0) surf1Dwrite(value, s, x, kMode);
  if (shape == k2D && z == 0) surf2Dwrite(value, s, x, y, kMode);
  if (shape == k3D) surf3Dwrite(value, s, x, y, z, kMode);
  if (shape == kLayers1D && y == 0) surf1DLayeredwrite(value, s, x, z, kMode);
  if (shape == kLayers2D) surf2DLayeredwrite(value, s, x, y, z, kMode);
  if (shape == kCube) surfCubemapwrite(value, s, x, y, z, kMode);
  if (shape == kCubes) surfCubemapLayeredwrite(value, s, x, y, z, kMode);
}

std::vector<unsigned char> host(4096);
unsigned char *device;

void show(const char *what, const void *from, size_t bytes) {
  std::vector<unsigned char> copy(bytes);
  cudaMemcpy(copy.data(), from, bytes, cudaMemcpyDefault);
  unsigned digest = 0;
  for (unsigned char byte : copy) digest = digest * 16777619 + byte;
  printf("%s: %08x\n", what, digest);
}

cudaArray_t filled(cudaExtent extent, unsigned flags) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  cudaMemcpy3DParms copy{};
  cudaMalloc3DArray(&copy.dstArray, &format, extent, flags);
  copy.extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
  copy.srcPtr = make_cudaPitchedPtr(host.data(), 36, extent.width, copy.extent.height);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  return copy.dstArray;
}

template <typename T>
void show_surface(const char *what, cudaSurfaceObject_t s, Shape shape) {
  read_all<<<1, dim3(10, 10, 2)>>>(s, shape, (T *)device);
  show(what, device, 400 * sizeof(T));
}

void surfaces() {
  const cudaExtent extents[] = {{8, 0, 0}, {8, 4, 0}, {8, 4, 2}, {8, 0, 2},
                                {8, 4, 2}, {8, 8, 6}, {8, 8, 12}};
  const unsigned flags[] = {0, 0, 0, cudaArrayLayered, cudaArrayLayered, cudaArrayCubemap,
                            cudaArrayCubemap | cudaArrayLayered};
  for (Shape shape : {k1D, k2D, k3D, kLayers1D, kLayers2D, kCube, kCubes}) {
    cudaResourceDesc resource{};
    resource.res.array.array = filled(extents[shape], flags[shape] | cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t s;
    cudaCreateSurfaceObject(&s, &resource);
    show_surface<unsigned char>("bytes", s, shape);
    show_surface<short>("shorts", s, shape);
    show_surface<uint2>("pairs", s, shape);
    show_surface<float4>("quads", s, shape);
    write_all<<<1, dim3(10, 3, 2)>>>(s, shape);
    show_surface<uchar4>("written", s, shape);
    cudaDestroySurfaceObject(s);
    cudaFreeArray(resource.res.array.array);
  }
}

void copies() {
  const auto kUp = cudaMemcpyHostToDevice, kDown = cudaMemcpyDeviceToHost,
             kAcross = cudaMemcpyDeviceToDevice;
  cudaArray_t a = filled({8, 4, 0}, 0), b = filled({5, 7, 0}, 0), volume = filled({8, 4, 3}, 0);
  const auto show_a = [&](const char *what) {
    cudaMemcpy2DFromArray(device, 32, a, 0, 0, 32, 4, kAcross);
    show(what, device, 128);
  };
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMemcpy2DToArray(a, 8, 1, &host[200], 20, 12, 2, kUp);
  show_a("2D to");
  cudaMemcpy2DToArrayAsync(a, 4, 2, &host[100], 50, 24, 2, kUp, stream);
  show_a("2D to, in a stream");
  cudaMemcpy2DArrayToArray(a, 16, 0, b, 4, 3, 16, 3);
  show_a("2D between");
  cudaMemcpyToArray(a, 8, 0, &host[77], 100, kUp);
  show_a("to");
  cudaMemcpyToArrayAsync(a, 0, 1, &host[13], 40, kUp, stream);
  show_a("to, in a stream");
  cudaMemcpyArrayToArray(a, 12, 0, b, 8, 1, 88);
  show_a("between");
  unsigned char back[160] = {};
  cudaMemcpyFromArray(back, b, 4, 2, 60, kDown);
  cudaMemcpyFromArrayAsync(back + 60, b, 0, 0, 24, kDown, stream);
  cudaMemcpy2DFromArrayAsync(back + 84, 16, b, 8, 1, 8, 4, kDown, stream);
  cudaStreamSynchronize(stream);
  show("from", back, sizeof back);

  cudaMemcpy3DParms copy{};
  copy.srcArray = volume;
  copy.srcPos = {2, 1, 2};
  copy.dstArray = a;
  copy.dstPos = {3, 0, 0};
  copy.extent = {5, 3, 1};
  copy.kind = kAcross;
  cudaMemcpy3DAsync(&copy, stream);
  show_a("3D between");
  cudaStreamDestroy(stream);
  for (cudaArray_t array : {a, b, volume}) cudaFreeArray(array);
}

int main() {
  for (size_t i = 0; i < host.size(); i++) host[i] = i * 7 + i / 256;
  cudaMalloc(&device, 400 * sizeof(float4));
  surfaces();
  copies();
  cudaFree(device);
}
