// What the calls on nodes, updates and memory pools return for bad and borderline arguments.
// No GPU has run this: the expected output follows NVIDIA's documentation, where that gives a code.
#include <cstdio>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))
#if CUDART_VERSION < 13000
#define cudaGraphAddDependencies cudaGraphAddDependencies_v2
#define cudaGraphRemoveDependencies cudaGraphRemoveDependencies_v2
#endif

__global__ void put(int *to, int value) { *to = value; }
__global__ void put_twice(int *to, int value) { *to = 2 * value; }
static void nothing(void *) {}

constexpr auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;
int *device, *pinned, host[16], value = 1;
void *arguments[] = {&device, &value};
cudaGraph_t g, other;
cudaGraphExec_t ready, second;
cudaGraphNode_t a, b, c, n;
cudaStream_t s;

static cudaKernelNodeParams kernel(unsigned blocks = 1, void *function = (void *)put) {
  return {function, dim3(blocks), dim3(1), 0, arguments, nullptr};
}
static cudaError_t add(cudaKernelNodeParams p) { return cudaGraphAddKernelNode(&n, g, nullptr, 0, &p); }
static cudaError_t add(cudaMemsetParams p) { return cudaGraphAddMemsetNode(&n, g, nullptr, 0, &p); }
static cudaError_t add(cudaHostNodeParams p) { return cudaGraphAddHostNode(&n, g, nullptr, 0, &p); }
static cudaError_t set(cudaKernelNodeParams p) { return cudaGraphExecKernelNodeSetParams(ready, n, &p); }
static cudaError_t set(cudaMemsetParams p) { return cudaGraphExecMemsetNodeSetParams(ready, n, &p); }
using Fill = cudaMemsetParams;

static void children() {
  cudaGraphCreate(&other, 0), cudaGraphAddEmptyNode(&c, other, nullptr, 0);
  // CUDA 13.0's runtime crashes at this call, so leave it out to record the rest.
  SHOW(cudaGraphAddChildGraphNode(&n, other, nullptr, 0, other));
  cudaGraphCreate(&g, 0), cudaGraphAddChildGraphNode(&n, g, nullptr, 0, other);
  SHOW(cudaGraphChildGraphNodeGetGraph(n, &other));
  SHOW(cudaGraphDestroy(other));
}

static void parameters() {
  cudaGraphCreate(&g, 0);
  cudaKernelNodeParams k = kernel();
  k.kernelParams = nullptr;
  SHOW(add(k));
  SHOW(add(kernel(1, nullptr)));
  SHOW(add(cudaHostNodeParams{}));
  SHOW(add(Fill{device, 0, 0, 3, 4, 1}));
  SHOW(add(Fill{device, 0, 0, 4, 4, 0}));
  SHOW(add(Fill{device, 0, 0, 4, 0, 1}));
  SHOW(add(Fill{device, 0, 0, 4, 4, 2}));
  SHOW(add(Fill{device, 0, 0, 4, 1 << 24, 1}));
  SHOW(add(Fill{device, 0, 0x100, 1, 4, 1}));
  SHOW(add(Fill{(char *)device + 1, 0, 0, 4, 4, 1}));
  SHOW(add(Fill{host, 0, 0, 4, 4, 1}));
  SHOW(cudaGraphAddMemcpyNode1D(&n, g, nullptr, 0, device, host, 0, H2D));
  SHOW(cudaGraphAddMemcpyNode1D(&n, g, nullptr, 0, device, host, 4, D2H));
  SHOW(cudaGraphAddMemcpyNode1D(&n, g, nullptr, 0, device, nullptr, 4, H2D));
  SHOW(cudaGraphAddEventRecordNode(&n, g, nullptr, 0, nullptr));

  unsigned enabled;
  cudaGraphCreate(&g, 0), cudaGraphAddEmptyNode(&a, g, nullptr, 0);
  cudaGraphAddMemcpyNode1D(&b, g, nullptr, 0, device, pinned, 4, H2D);
  add(Fill{device + 4, 0, 0, 4, 4, 1}), c = n, add(kernel());
  cudaGraphInstantiate(&ready, g, 0);
  SHOW(cudaGraphKernelNodeGetParams(a, &k));
  SHOW(set(kernel(2, (void *)put_twice)));
  SHOW(set(Fill{device, 0, 0, 4, 4, 1}));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(ready, b, device + 1, pinned, 8, H2D));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(ready, b, pinned, device, 4, D2H));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(ready, b, device, host, 4, H2D));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(ready, b, device, pinned, 0, H2D));
  SHOW(cudaGraphNodeSetEnabled(ready, a, 0));
  SHOW(cudaGraphNodeGetEnabled(ready, a, &enabled));
  n = c;
  SHOW(set(Fill{device, 0, 0, 2, 8, 1}));
  SHOW(set(Fill{device, 16, 0, 4, 4, 2}));
  add(kernel());
  SHOW(set(kernel()));
}

// Makes `g` of a kernel, and then of what `shape` spells, each after the last if it is a capital.
static void build(const char *shape) {
  cudaGraphCreate(&g, 0), add(kernel());
  for (; *shape; ++shape) {
    a = n;
    const char kind = *shape | 0x20;
    if (kind == 'k') add(kernel());
    if (kind == 't') add(kernel(2, (void *)put_twice));
    if (kind == 'h') add(cudaHostNodeParams{nothing});
    if (kind == 'u') cudaGraphAddMemcpyNode1D(&n, g, nullptr, 0, device, pinned, 4, H2D);
    if (kind == 'd') cudaGraphAddMemcpyNode1D(&n, g, nullptr, 0, pinned, device, 4, D2H);
    if (kind != *shape) cudaGraphAddDependencies(g, &a, &n, nullptr, 1);
  }
}

static void update(const char *from, const char *to) {
  cudaGraphExecUpdateResultInfo info = {};
  build(from), cudaGraphInstantiate(&ready, g, 0), build(to);
  const cudaError_t error = cudaGraphExecUpdate(ready, g, &info);
  printf("update %s to %s: %d, result %d, blames the last node: %d\n", from, to, error, info.result,
         info.errorNode == n);
}

static void memory() {
  cudaMemAllocNodeParams p = {};
  p.bytesize = 64;
  cudaGraphCreate(&g, 0);
  SHOW(cudaGraphAddMemAllocNode(&a, g, nullptr, 0, &p));
  p.poolProps.allocType = cudaMemAllocationTypePinned;
  p.poolProps.location.type = cudaMemLocationTypeDevice;
  SHOW(cudaGraphAddMemAllocNode(&a, g, nullptr, 0, &p));
  SHOW(cudaGraphAddMemFreeNode(&b, g, &a, 1, device));
  SHOW(cudaGraphClone(&other, g));
  cudaGraphCreate(&other, 0);
  SHOW(cudaGraphAddChildGraphNode(&n, other, nullptr, 0, g));
  cudaGraphAddEmptyNode(&n, g, &a, 1);
  SHOW(cudaGraphRemoveDependencies(g, &a, &n, nullptr, 1));
  SHOW(cudaGraphDestroyNode(n));
  SHOW(cudaGraphInstantiate(&ready, g, 0));
  SHOW(cudaGraphInstantiate(&second, g, 0));
  SHOW(cudaFree(p.dptr));
  SHOW(cudaGraphLaunch(ready, s));
  SHOW(cudaGraphLaunch(ready, s));
  SHOW(cudaFreeAsync(p.dptr, s));
  SHOW(cudaFreeAsync(p.dptr, s));
  SHOW(cudaGraphExecDestroy(ready));
  SHOW(cudaGraphInstantiate(&ready, g, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  SHOW(cudaGraphLaunch(ready, s));
  SHOW(cudaGraphLaunch(ready, s));
  SHOW(cudaGraphAddMemFreeNode(&b, other, nullptr, 0, p.dptr));
  SHOW(cudaGraphAddMemFreeNode(&b, other, nullptr, 0, p.dptr));
  SHOW(cudaGraphInstantiate(&second, other, 0));
  SHOW(cudaGraphLaunch(second, s));
  SHOW(cudaGraphLaunch(second, s));
  cudaGraphCreate(&g, 0), cudaGraphAddMemAllocNode(&a, g, nullptr, 0, &p);
  SHOW(cudaGraphAddMemFreeNode(&b, g, nullptr, 0, p.dptr));
  cudaGraphCreate(&g, 0), cudaGraphAddMemAllocNode(&a, g, nullptr, 0, &p);
  SHOW(cudaGraphAddMemFreeNode(&b, g, &a, 1, p.dptr));
  cudaGraphCreate(&other, 0);
  SHOW(cudaGraphAddMemFreeNode(&b, other, nullptr, 0, p.dptr));
  SHOW(cudaStreamSynchronize(s));
}

static void pools() {
  cudaMemPool_t pool, usual;
  cudaMemPoolProps p = {};
  unsigned long long number = 1;
  void *memory;
  SHOW(cudaMemPoolCreate(&pool, &p));
  p.allocType = cudaMemAllocationTypePinned, p.location.type = cudaMemLocationTypeDevice;
  p.maxSize = 32 << 20;
  SHOW(cudaMemPoolCreate(&pool, &p));
  SHOW(cudaMallocFromPoolAsync(&memory, 128 << 20, pool, s));
  SHOW(cudaMallocFromPoolAsync(&memory, 4, nullptr, s));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &number));
  SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &number));
  SHOW(cudaMemPoolGetAttribute(pool, cudaMemPoolAttr(99), &number));
  cudaDeviceGetDefaultMemPool(&usual, 0);
  SHOW(cudaMemPoolDestroy(usual));
  SHOW(cudaMallocFromPoolAsync(&memory, 4, pool, s));
  SHOW(cudaMemPoolDestroy(pool));
  SHOW(cudaFreeAsync(memory, s));
  SHOW(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &number));
  cudaStreamAttrValue attribute = {};
  SHOW(cudaStreamGetAttribute(s, cudaLaunchAttributeCooperative, &attribute));
  SHOW(cudaStreamSetAttribute(s, cudaLaunchAttributeCooperative, &attribute));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMalloc(&device, 64), cudaMallocHost(&pinned, 64), cudaStreamCreate(&s);
  puts("These answers are from the documentation and the simulator, not from a GPU.");
  children();
  parameters();
  update("K", "T"), update("K", "KK"), update("K", "k"), update("K", "H"), update("U", "D");
  update("Kk", "kK"), update("hu", "uh"), update("kH", "hK");
  memory();
  pools();
}
