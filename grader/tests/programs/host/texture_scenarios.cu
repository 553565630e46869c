// Mistakes with arrays, textures and surfaces, and right code that looks like them, chosen by the
// first argument. A line that must draw a finding says `<- scenario kind "words"`.
#include <cstdio>
#include <string>

#define SCENARIO(name) if (scenario == #name)
#define KERNEL(name) __global__ void name(unsigned long long t, float *out, int i = 0)
#define X threadIdx.x

constexpr int W = 32, H = 4, ROW = W * sizeof(float);
constexpr auto kUp = cudaMemcpyHostToDevice;

KERNEL(null_object) { out[X] = tex2D<float>(t, X, 0); }  // <- null_object invalid-pointer "is null"
KERNEL(wild_object) { out[X] = tex2D<float>(t, X, 0); }  // <- wild_object invalid-pointer "never created"
KERNEL(destroyed) { out[X] = tex2D<float>(t, X, 0); }  // <- destroyed invalid-pointer "has been destroyed"
KERNEL(swapped) { out[X] = tex2D<float>(t, X, 0); }  // <- swapped invalid-pointer "surface object is used as a texture"
KERNEL(freed) { out[X] = tex2D<float>(t, X, 0); }  // <- freed invalid-pointer "image[0], which has been freed"
KERNEL(unwritten) { out[X] = tex2D<float>(t, X, 0); }  // <- unwritten uninitialized "blank[16]"
KERNEL(bytes_as_floats) { out[X] = tex1Dfetch<float>(t, X); }  // <- bytes_as_floats api-misuse "cudaReadModeNormalizedFloat"
KERNEL(floats_as_ints) { out[X] = tex2D<int>(t, X, 0); }  // <- floats_as_ints note "texture of float that gives floats"
KERNEL(plane_of_linear) { out[X] = tex2D<float>(t, X, 0); }  // <- plane_of_linear api-misuse "tex1Dfetch"
KERNEL(past_the_end) { out[X] = tex1Dfetch<float>(t, X + 1); }  // <- past_the_end note "texel 32 gives 0"
KERNEL(reads_own_writes) { out[X] = X + 1; __syncthreads(); out[W + X] = tex1Dfetch<float>(t, X); }  // <- reads_own_writes race "A texture"
KERNEL(neighbours) { out[X] = tex1Dfetch<float>(t, X ^ 1) + X + 1; }  // <- neighbours race "out["
KERNEL(other_stream) { out[X] = tex2D<float>(t, X, 0); }  // <- other_stream race "different streams"
KERNEL(past_the_row) { surf2Dwrite(1.0f, t, 4 * X + 4, 0); }  // <- past_the_row out-of-bounds "at (128, 0)"
KERNEL(x_in_texels) { out[X] = surf2Dread<float>(t, X, 0); }  // <- x_in_texels misaligned "x is in bytes"
KERNEL(same_texel) { surf2Dwrite(float(X), t, 0, 1); }  // <- same_texel race "image[32]"

KERNEL(doubled) { out[X] = 2 * tex2D<float>(t, X + 0.5f, 0.5f); }
KERNEL(in_place) { out[X] = tex1Dfetch<float>(t, X) + 1; }
KERNEL(first_half) { const float v = tex2D<float>(t, X + 0.5f, 0.5f); out[X] = X < i ? v : 0; }
KERNEL(count_up) { surf2Dwrite(surf2Dread<float>(t, 4 * X, 0) + X, t, 4 * X, 0); }
KERNEL(measure) {
  int width, height;
  asm("txq.width.b32 %0, [%2]; txq.height.b32 %1, [%2];" : "=r"(width), "=r"(height) : "l"(t));
  out[X] = 100 * width + height;
}
__global__ void one_each(const cudaTextureObject_t *t, float *out) { out[X] = tex1Dfetch<float>(t[X % 2], 3); }

static cudaTextureObject_t texture(cudaResourceDesc resource, cudaTextureFilterMode filter = cudaFilterModePoint) {
  cudaTextureDesc how{};
  how.filterMode = filter;
  cudaTextureObject_t object = 0;
  cudaCreateTextureObject(&object, &resource, &how, nullptr);  // <- filtered_integers api-misuse "Only floats are filtered"
  return object;
}

static cudaResourceDesc over(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.res.array.array = array;
  return resource;
}

template <typename T>
static cudaResourceDesc over(T *start) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {start, cudaCreateChannelDesc<T>(), W * sizeof(T)};
  return resource;
}

int main(int, char **argv) {
  const std::string scenario = argv[1];
  static float host[W * H];
  for (int i = 0; i < W * H; i++) host[i] = i;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t image, blank;
  cudaMallocArray(&image, &format, W, H, cudaArraySurfaceLoadStore);
  cudaMallocArray(&blank, &format, W, H);
  cudaMemcpy2DToArray(image, 0, 0, host, ROW, ROW, H, kUp);
  cudaMemcpy2DToArray(blank, 0, 0, host, ROW, ROW / 2, 1, kUp);
  float *out;
  cudaMalloc(&out, 2 * ROW);
  cudaMemset(out, 0, 2 * ROW);
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaResourceDesc resource = over(image);
  const cudaTextureObject_t t = texture(resource);
  cudaSurfaceObject_t s;
  cudaCreateSurfaceObject(&s, &resource);
  printf("started\n");

  SCENARIO(null_object) null_object<<<1, W>>>(0, out);
  SCENARIO(wild_object) wild_object<<<1, W>>>((size_t)image, out);
  SCENARIO(destroyed) { cudaDestroyTextureObject(t); destroyed<<<1, W>>>(t, out); }
  SCENARIO(swapped) swapped<<<1, W>>>(s, out);
  SCENARIO(freed) { cudaFreeArray(image); image = nullptr; freed<<<1, W>>>(t, out); }
  SCENARIO(unwritten) { unwritten<<<1, W>>>(texture(over(blank)), out); in_place<<<1, W>>>(texture(over(out)), out); }
  SCENARIO(bytes_as_floats) bytes_as_floats<<<1, W>>>(texture(over((char *)out)), out + W);
  SCENARIO(floats_as_ints) floats_as_ints<<<1, W>>>(t, out);
  SCENARIO(plane_of_linear) plane_of_linear<<<1, W>>>(texture(over(out)), out + W);
  SCENARIO(past_the_end) past_the_end<<<1, W>>>(texture(over(out)), out + W);
  SCENARIO(reads_own_writes) reads_own_writes<<<1, W>>>(texture(over(out)), out);
  SCENARIO(neighbours) neighbours<<<1, W>>>(texture(over(out)), out);
  SCENARIO(other_stream) { count_up<<<1, W, 0, a>>>(s, out); other_stream<<<1, W, 0, b>>>(texture(resource), out); }
  SCENARIO(past_the_row) past_the_row<<<1, W>>>(s, out);
  SCENARIO(x_in_texels) x_in_texels<<<1, W>>>(s, out);
  SCENARIO(same_texel) same_texel<<<1, W>>>(s, out);
  SCENARIO(filtered_integers) texture(over((int *)out), cudaFilterModeLinear);
  SCENARIO(width_in_texels) cudaMemcpy2DToArray(image, 0, 0, host, W, W, H, kUp);  // <- width_in_texels note "32 of the 128 bytes"
  SCENARIO(array_as_pointer) cudaMemcpy(image, host, ROW, kUp);  // <- array_as_pointer api-misuse "cudaMemcpy2DToArray"
  SCENARIO(short_source) cudaMemcpy2DToArray(image, 0, 0, host + 0, 2 * ROW, ROW, H, kUp);  // <- short_source api-misuse "host array"
  SCENARIO(freed_twice) { cudaFreeArray(blank); cudaFreeArray(blank); blank = nullptr; }  // <- freed_twice api-misuse "has been freed"
  SCENARIO(no_flag) { resource = over(blank); cudaCreateSurfaceObject(&s, &resource); }  // <- no_flag note "cudaArraySurfaceLoadStore"

  SCENARIO(right) {
    const auto show = [&] {
      float last;
      cudaMemcpy(&last, out + 15, sizeof last, cudaMemcpyDeviceToHost);
      printf("%g\n", last);
    };
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    count_up<<<1, W>>>(s, out);
    doubled<<<1, W>>>(t, out);
    show();
    const cudaTextureObject_t linear = texture(over(out));
    in_place<<<1, W>>>(linear, out);
    show();
    // Unwritten texels are read and dropped, and the last written one has such a neighbour.
    first_half<<<1, W>>>(texture(over(blank), cudaFilterModeLinear), out, W / 2);
    show();
    measure<<<1, W>>>(t, out);
    show();
    float *other;
    cudaTextureObject_t *both;
    cudaMalloc(&other, ROW);
    cudaMemcpy(other, host + W, ROW, kUp);
    cudaMallocManaged(&both, 2 * sizeof *both);
    both[0] = linear, both[1] = texture(over(other));
    one_each<<<1, 16>>>(both, out + W);
    cudaMemcpy(out, out + W, ROW / 2, cudaMemcpyDeviceToDevice);
    show();
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, end);
    printf("%s\n", milliseconds > 0 ? "timed" : "untimed");
    cudaFree(other);
    cudaFree(both);
  }
  cudaFree(out);
  cudaFreeArray(image);
  cudaFreeArray(blank);
}
