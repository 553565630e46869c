// Graphs that are captured, built, asked about, changed and launched; and memory pools.
#include <cstdio>
#include <vector>

#if CUDART_VERSION < 13000
#define cudaGraphAddDependencies cudaGraphAddDependencies_v2
#define cudaGraphAddNode cudaGraphAddNode_v2
#define cudaGraphGetEdges cudaGraphGetEdges_v2
#define cudaGraphNodeGetDependencies cudaGraphNodeGetDependencies_v2
#define cudaGraphNodeGetDependentNodes cudaGraphNodeGetDependentNodes_v2
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v3
#define cudaStreamUpdateCaptureDependencies cudaStreamUpdateCaptureDependencies_v2
#endif

__device__ int table[4];
__global__ void add(int *x, int amount) { x[threadIdx.x] += amount; }
__global__ void scale(int *x, int factor) { x[threadIdx.x] *= factor; }
__global__ void gather(int *x, const int *y) { x[threadIdx.x] += y[threadIdx.x]; }
static void double_it(void *number) { *(int *)number *= 2; }

constexpr auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;
int *x, *y, *pinned;
cudaStream_t s, side;
cudaEvent_t forked, joined;
cudaGraph_t graph;
cudaGraphExec_t ready;

static void show(const char *what) {
  int values[4];
  cudaMemcpy(values, x, sizeof values, D2H);
  printf("%s: %d %d %d %d, error %d\n", what, values[0], values[1], values[2], values[3], cudaGetLastError());
}
static void run(const char *what) { cudaGraphLaunch(ready, s), show(what); }
static void begin() { cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); }
static void end() { cudaStreamEndCapture(s, &graph), cudaGraphInstantiate(&ready, graph, 0); }

static std::vector<cudaGraphNode_t> describe() {
  size_t count, roots, edges;
  cudaGraphGetNodes(graph, nullptr, &count), cudaGraphGetRootNodes(graph, nullptr, &roots);
  cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
  std::vector<cudaGraphNode_t> nodes(count);
  cudaGraphGetNodes(graph, nodes.data(), &count);
  printf("%zu roots, %zu edges; type/in/out:", roots, edges);
  for (const cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type;
    size_t in, out;
    cudaGraphNodeGetType(node, &type), cudaGraphNodeGetDependencies(node, nullptr, nullptr, &in);
    cudaGraphNodeGetDependentNodes(node, nullptr, nullptr, &out);
    printf(" %d/%zu/%zu", type, in, out);
  }
  puts("");
  return nodes;
}

static void capture(int amount, int *source) {
  begin();
  cudaMemsetAsync(x, 0, 16, s);
  cudaEventRecord(forked, s), cudaStreamWaitEvent(side, forked);
  add<<<1, 4, 0, s>>>(x, amount);
  cudaMemcpyAsync(y, source, 16, H2D, side);
  cudaEventRecord(joined, side), cudaStreamWaitEvent(s, joined), cudaStreamWaitEvent(s, forked);
  gather<<<1, 4, 0, s>>>(x, y);
  cudaStreamEndCapture(s, &graph);
}

static void captured() {
  int source[4] = {1, 2, 3, 4}, amount = 10;
  capture(amount, source), cudaGraphInstantiate(&ready, graph, 0);
  const std::vector<cudaGraphNode_t> nodes = describe();
  amount = 20, source[0] = 5;
  run("arguments are frozen, and sources are not");
  cudaKernelNodeParams kernel;
  cudaMemsetParams fill;
  cudaMemcpy3DParms copy;
  cudaGraphMemsetNodeGetParams(nodes[0], &fill), cudaGraphKernelNodeGetParams(nodes[1], &kernel);
  cudaGraphMemcpyNodeGetParams(nodes[2], &copy);
  printf("fill %d %u %zu %zu; kernel %d %u %d; copy %d %zu %zu\n", fill.dst == x, fill.elementSize, fill.width,
         fill.height, kernel.func == (void *)add, kernel.blockDim.x, *(int *)kernel.kernelParams[1],
         copy.dstPtr.ptr == y, copy.extent.width, copy.extent.depth);
  void *arguments[] = {kernel.kernelParams[0], &amount};
  kernel.kernelParams = arguments;
  cudaGraphKernelNodeSetParams(nodes[1], &kernel), run("the graph is changed");
  cudaGraphExecKernelNodeSetParams(ready, nodes[1], &kernel), run("its instance is changed");
  copy.extent.width = 8, source[1] = source[2] = 0;
  cudaGraphExecMemcpyNodeSetParams(ready, nodes[2], &copy), run("a shorter copy");
  cudaGraphNodeSetEnabled(ready, nodes[3], 0), run("a node is off");
  cudaGraphExecUpdateResultInfo info;
  capture(30, source), cudaGraphExecUpdate(ready, graph, &info), cudaGraphDestroy(graph), run("updated");
  cudaGraphNodeSetEnabled(ready, nodes[3], 1), run("on again");
}

static void host_nodes() {
  begin();
  for (int i = 0; i < 2; ++i) {
    cudaMemcpyAsync(pinned, x, 16, D2H, s), cudaLaunchHostFunc(s, double_it, pinned);
    cudaMemcpyAsync(x, pinned, 16, H2D, s), add<<<1, 4, 0, s>>>(x, 1);
  }
  cudaLaunchHostFunc(s, double_it, pinned + 1), cudaLaunchHostFunc(s, double_it, pinned + 1);
  end();
  cudaGraphLaunch(ready, side), cudaGraphLaunch(ready, s), cudaStreamSynchronize(s);
  printf("host nodes leave %d %d\n", pinned[0], pinned[1]), show("two launches never overlap");
}

static void built() {
  cudaGraph_t child, clone;
  cudaGraphNode_t fill, to_table, from_table, inner, outer, record, last;
  int factor = 3, source[2] = {7, 8};
  void *arguments[] = {&x, &factor};
  cudaGraphNodeParams kernel = {cudaGraphNodeTypeKernel};
  kernel.kernel.func = (void *)scale, kernel.kernel.gridDim = 1, kernel.kernel.blockDim = 4;
  kernel.kernel.kernelParams = arguments;
  cudaGraphCreate(&child, 0), cudaGraphAddNode(&inner, child, nullptr, nullptr, 0, &kernel);
  cudaGraphCreate(&graph, 0), cudaGraphAddChildGraphNode(&outer, graph, nullptr, 0, child);
  cudaMemsetParams words = {x, 8, 1000, 4, 2, 2};
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &words);
  cudaGraphAddMemcpyNodeToSymbol(&to_table, graph, &fill, 1, table, source, 8, 4, H2D);
  cudaGraphAddMemcpyNodeFromSymbol(&from_table, graph, &to_table, 1, x, table, 4, 8, cudaMemcpyDeviceToDevice);
  cudaGraphAddDependencies(graph, &from_table, &outer, nullptr, 1);
  cudaGraphAddEventRecordNode(&record, graph, &outer, 1, joined);
  cudaGraphAddEmptyNode(&last, graph, &record, 1);
  describe(), cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0);
  cudaGraphLaunch(ready, s), cudaStreamWaitEvent(side, joined), add<<<1, 4, 0, side>>>(x, 1);
  cudaStreamSynchronize(side), show("built");
  factor = 5, cudaGraphNodeSetParams(inner, &kernel);
  cudaGraphExecChildGraphNodeSetParams(ready, outer, child), run("another child");
  cudaGraphClone(&clone, graph), cudaGraphDestroyNode(last), describe();
  cudaGraphNodeFindInClone(&fill, fill, clone);
  words = {x, 0, 0x0102, 2, 8, 1}, cudaGraphMemsetNodeSetParams(fill, &words);
  cudaGraphInstantiateWithFlags(&ready, clone, 0), cudaGraphUpload(ready, s), run("a clone");
}

static void built_during_capture() {
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t *last;
  cudaGraphNode_t node;
  size_t count;
  int factor = 2;
  void *arguments[] = {&x, &factor};
  cudaKernelNodeParams kernel = {(void *)scale, 1, 4, 0, arguments};
  begin(), add<<<1, 4, 0, s>>>(x, 1);
  cudaStreamGetCaptureInfo(s, &status, nullptr, &graph, &last, nullptr, &count);
  cudaGraphAddKernelNode(&node, graph, last, count, &kernel);
  cudaStreamUpdateCaptureDependencies(s, &node, nullptr, 1, cudaStreamSetCaptureDependencies);
  add<<<1, 4, 0, s>>>(x, 1), cudaStreamEndCapture(s, &graph);
  const cudaGraphNode_t tail = describe().back();
  cudaStreamBeginCaptureToGraph(s, graph, &tail, nullptr, 1, cudaStreamCaptureModeRelaxed);
  cudaEventRecordWithFlags(forked, s, cudaEventRecordExternal), scale<<<1, 4, 0, s>>>(x, -1);
  end(), describe(), run("added to a capture");
}

static void show_pool(cudaMemPool_t pool) {
  for (int attribute = cudaMemPoolAttrReleaseThreshold; attribute <= cudaMemPoolAttrUsedMemHigh; ++attribute) {
    unsigned long long value;
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttr(attribute), &value), printf(" %llu", value);
  }
  puts("");
}

static void show_graph_memory() {
  for (int attribute = 0; attribute < 4; ++attribute) {
    size_t value;
    cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttributeType(attribute), &value), printf(" %zu", value);
  }
  puts("");
}

static void memory() {
  int *scratch;
  begin(), cudaMallocAsync(&scratch, 16, s), cudaMemsetAsync(scratch, 0, 16, s);
  add<<<1, 4, 0, s>>>(scratch, 7), gather<<<1, 4, 0, s>>>(x, scratch), cudaFreeAsync(scratch, s);
  end(), describe(), show_graph_memory();
  cudaGraphLaunch(ready, s), run("the graph's own memory"), show_graph_memory();
  cudaStreamSynchronize(s), cudaDeviceGraphMemTrim(0), show_graph_memory();

  cudaMemPool_t pool;
  cudaMemPoolProps properties = {cudaMemAllocationTypePinned};
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPoolCreate(&pool, &properties), cudaDeviceSetMemPool(0, pool);
  cudaMallocAsync(&scratch, 1000, s), show_pool(pool);
  cudaFreeAsync(scratch, s), cudaStreamSynchronize(s), show_pool(pool);
  unsigned long long keep = 1 << 30;
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep);
  cudaMallocFromPoolAsync(&scratch, 40 << 20, pool, s), cudaFreeAsync(scratch, s);
  cudaStreamSynchronize(s), show_pool(pool);
  cudaMemPoolTrimTo(pool, 0), show_pool(pool), cudaMemPoolDestroy(pool);
}

static void attributes() {
  cudaStreamAttrValue value = {};
  value.accessPolicyWindow = {x, 16, 0.5f, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
  cudaStreamSetAttribute(s, cudaStreamAttributeAccessPolicyWindow, &value), cudaStreamCopyAttributes(side, s);
  value = {}, cudaStreamGetAttribute(side, cudaStreamAttributeAccessPolicyWindow, &value);
  printf("window of %zu bytes\n", value.accessPolicyWindow.num_bytes);
  cudaStreamGetAttribute(s, cudaStreamAttributeSynchronizationPolicy, &value);
  printf("policy %d\n", value.syncPolicy);
  cudaLaunchAttribute list[2] = {{cudaLaunchAttributePriority}, {cudaLaunchAttributeLaunchCompletionEvent}};
  cudaEventCreateWithFlags(&list[1].val.launchCompletionEvent.event, cudaEventDisableTiming);
  cudaLaunchConfig_t config = {1, 4, 0, s, list, 2};
  cudaLaunchKernelEx(&config, add, x, 1), show("launched with attributes");
  config.numAttrs = 1, list[0].val.priority = -1;
  begin(), cudaLaunchKernelEx(&config, add, x, 1), end();
  const cudaGraphNode_t node = describe()[0];
  cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributePriority, &value);
  printf("priority %d\n", value.priority), run("and captured");
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMalloc(&x, 16), cudaMalloc(&y, 16), cudaMallocHost(&pinned, 16);
  cudaStreamCreate(&s), cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  cudaEventCreate(&forked), cudaEventCreate(&joined);
  captured(), host_nodes(), built(), built_during_capture(), memory(), attributes();
  cudaFree(x), cudaFree(y), cudaFreeHost(pinned);
}
