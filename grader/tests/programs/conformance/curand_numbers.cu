// cuRAND's numbers, from the host API and in device code.
#include <curand.h>
#include <curand_kernel.h>

#include <cstdio>
#include <vector>

#define OK(call) \
  if (const int status = (call)) printf("line %d: status %d\n", __LINE__, status)

constexpr int kCount = 9000;
void* buffer;

template <typename E>
std::vector<E> fetched(int count) {
  std::vector<E> host(count);
  cudaMemcpy(host.data(), buffer, count * sizeof(E), cudaMemcpyDeviceToHost);
  return host;
}

void show_bits(const char* what, int words) {
  unsigned hash = 0;
  for (const unsigned word : fetched<unsigned>(words)) hash = hash * 31 + word;
  printf(" %s %08x", what, hash);
}

// A GPU's logarithm and sine differ from the host's in their last bits.
template <typename E>
void show_roughly(const char* what) {
  const std::vector<E> host = fetched<E>(kCount);
  printf(" %s %.3f %.3f", what, host.front(), host.back());
}

void test_generator(curandRngType_t type) {
  curandGenerator_t generator;
  OK(curandCreateGenerator(&generator, type));
  if (type >= CURAND_RNG_QUASI_DEFAULT) {
    OK(curandSetQuasiRandomGeneratorDimensions(generator, 3));
  } else {
    OK(curandSetPseudoRandomGeneratorSeed(generator, 0x123456789aULL));
  }
  if (type != CURAND_RNG_PSEUDO_MTGP32)
    OK(curandSetGeneratorOffset(generator, 12));
  printf("%d:", type);
  if (type >= CURAND_RNG_QUASI_SOBOL64) {
    OK(curandGenerateLongLong(generator, static_cast<unsigned long long*>(buffer), kCount));
  } else {
    OK(curandGenerate(generator, static_cast<unsigned*>(buffer), kCount));
  }
  show_bits("bits", kCount);
  OK(curandGenerateUniform(generator, static_cast<float*>(buffer), kCount));
  show_bits("uniform", kCount);
  OK(curandGenerateUniformDouble(generator, static_cast<double*>(buffer), kCount));
  show_roughly<double>("double");
  OK(curandGenerateNormal(generator, static_cast<float*>(buffer), kCount, 1, 2));
  show_roughly<float>("normal");
  OK(curandGenerateLogNormalDouble(generator, static_cast<double*>(buffer), kCount, 0.5, 0.25));
  show_roughly<double>("log-normal");
  OK(curandGeneratePoisson(generator, static_cast<unsigned*>(buffer), kCount, 4.5));
  show_bits("Poisson", 30);
  printf("\n");
  OK(curandDestroyGenerator(generator));
}

template <typename State>
__global__ void draw(unsigned* out) {
  State state;
  curand_init(1234, threadIdx.x, 5, &state);
  out += 3 * threadIdx.x;
  out[0] = curand(&state);
  out[1] = __float_as_uint(curand_uniform(&state));
  out[2] = lrintf(curand_normal(&state) * 100);
}

__global__ void draw_sobol(unsigned* out, unsigned* directions, unsigned scramble) {
  curandStateScrambledSobol32 state;
  curand_init(directions, scramble, threadIdx.x, &state);
  out[threadIdx.x] = curand(&state);
}

int main() {
  cudaMalloc(&buffer, kCount * sizeof(double));
  for (const int type : {101, 121, 141, 161, 201, 202, 203, 204}) test_generator(curandRngType_t(type));

  curandGenerator_t on_host;
  float numbers[4];
  OK(curandCreateGeneratorHost(&on_host, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  OK(curandGenerateUniform(on_host, numbers, 4));
  OK(curandDestroyGenerator(on_host));
  printf("on the host: %.9g %.9g\nin kernels:", numbers[0], numbers[3]);

  unsigned* out = static_cast<unsigned*>(buffer);
  draw<curandState><<<1, 8>>>(out);
  show_bits("XORWOW", 24);
  draw<curandStatePhilox4_32_10><<<1, 8>>>(out);
  show_bits("Philox", 24);
  draw<curandStateMRG32k3a><<<1, 8>>>(out);
  show_bits("MRG32k3a", 24);
  curandDirectionVectors32_t* vectors;
  unsigned* constants;
  OK(curandGetDirectionVectors32(&vectors, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6));
  OK(curandGetScrambleConstants32(&constants));
  cudaMemcpy(out + 64, vectors[19999], sizeof *vectors, cudaMemcpyHostToDevice);
  draw_sobol<<<1, 8>>>(out, out + 64, constants[19999]);
  show_bits("Sobol", 8);
  curandDirectionVectors64_t* wide;
  OK(curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
  printf(" %llx\n", wide[19999][63]);
  cudaFree(buffer);
}
