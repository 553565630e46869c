// Times work by events, as a textbook does, and prints each figure on a line.
#include <cstdio>
#include <cstdlib>

__global__ void copy(const float4 *in, float4 *out) { out[blockIdx.x * 256 + threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x]; }

template <typename Work>
double seconds_of(Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start), cudaEventCreate(&stop);
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop);
    return milliseconds / 1e3;
}

int main() {
    const int bytes = 64 << 20, part = 1 << 20;
    int kilohertz, bits;
    cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, 0);
    cudaDeviceGetAttribute(&bits, cudaDevAttrGlobalMemoryBusWidth, 0);
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    float4 *in, *out;
    char *pinned, *pageable = (char *)calloc(part, 1);
    cudaMalloc(&in, bytes), cudaMalloc(&out, bytes), cudaMallocHost(&pinned, 2 * part);
    cudaMemset(in, 0, bytes);
    cudaMemcpy(pinned, in, 2 * part, cudaMemcpyDeviceToHost);
    cudaStream_t up, down;
    cudaStreamCreate(&up), cudaStreamCreate(&down);

    const double once = seconds_of([&] { copy<<<bytes / 4096, 256>>>(in, out); });
    const double thrice = seconds_of([&] { for (int i = 0; i < 3; i++) copy<<<bytes / 4096, 256>>>(in, out); });
    const auto both_ways = [&](cudaStream_t second) {
        return seconds_of([&] {
            cudaMemcpyAsync(in, pinned, part, cudaMemcpyHostToDevice, up);
            cudaMemcpyAsync(pinned + part, out, part, cudaMemcpyDeviceToHost, second);
        });
    };
    const double in_turn = both_ways(up), at_once = both_ways(down);
    const double slow = seconds_of([&] { cudaMemcpy(in, pageable, part, cudaMemcpyHostToDevice); });
    printf("{\"multiprocessors\": %d, \"major\": %d, \"once\": %g, \"of_peak\": %g, \"thrice\": %g, \"overlap\": %g, \"pageable\": %g}\n",
           card.multiProcessorCount, card.major, once, 2.0 * bytes / once / (2e3 * kilohertz * bits / 8), thrice / once,
           in_turn / at_once, slow / at_once);
    cudaFree(in), cudaFree(out), cudaFreeHost(pinned);
}
