// Mistakes with graphs and capture, and right code that looks like them, chosen by the argument.
// A finding's line says `<- scenario kind "words"`, and its other line `<~ scenario`.
#include <cstdio>
#include <string>

#define SCENARIO(name) if (scenario == #name)

__global__ void fill(int *data, int value) { data[threadIdx.x] = value; }
__global__ void copy(int *to, const int *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void add(int *data, int amount) { data[threadIdx.x] += amount; }  // <- freed_argument invalid-pointer "freed"
static void bump(void *number) { ++*(int *)number; }  // <- host_node_beside_copy race "the host"

constexpr auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;
constexpr int BYTES = 128;
int *x, *y, *z, *pinned, *scratch, host[32];
cudaStream_t s, side;
cudaEvent_t event;
cudaGraph_t graph;
cudaGraphExec_t ready;

static void begin() { cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); }
static void end() { cudaStreamEndCapture(s, &graph), cudaGraphInstantiate(&ready, graph, 0); }  // <- unjoined api-misuse "not been joined"
static void launch() { cudaGraphLaunch(ready, s); }  // <- never_freed api-misuse "scratch, which the last launch"
static void order(cudaStream_t first, cudaStream_t then) { cudaEventRecord(event, first), cudaStreamWaitEvent(then, event); }
static void fork_side() { order(s, side); }
static void join_side() { order(side, s); }
static int first_of(const int *array) { return cudaMemcpy(host, array, BYTES, D2H), host[0]; }

static void while_capturing(const std::string &scenario) {
  SCENARIO(allocation) cudaMalloc(&scratch, BYTES);  // <- allocation api-misuse "Allocate before the capture"
  SCENARIO(allocation_beside) cudaMallocAsync(&scratch, BYTES, side);  // <- allocation_beside api-misuse "not in the capture"
  SCENARIO(early_instance) cudaGraphInstantiate(&ready, graph, 0);  // <- early_instance api-misuse "after cudaStreamEndCapture"
  SCENARIO(plain_copy) cudaMemcpy(x, host, BYTES, H2D);  // <- plain_copy api-misuse "default stream"
  SCENARIO(forgotten_stream) add<<<1, 32>>>(x, 1);  // <- forgotten_stream api-misuse "fourth value"
  SCENARIO(device_wait) cudaDeviceSynchronize();  // <- device_wait api-misuse "Wait after cudaGraphLaunch"
  SCENARIO(stream_wait) cudaStreamSynchronize(s);  // <- stream_wait api-misuse "the stream is capturing"
  SCENARIO(event_wait) cudaEventRecord(event, s), cudaEventSynchronize(event);  // <- event_wait api-misuse "recorded in a capturing"
  SCENARIO(isolation) cudaEventRecord(event, side), cudaStreamWaitEvent(s, event);  // <- isolation api-misuse "outside the capture"
  SCENARIO(unjoined) fork_side(), fill<<<1, 32, 0, side>>>(y, 1);  // <~ unjoined
  SCENARIO(timed_inside) cudaEventRecord(event, s);
  SCENARIO(missing_edge) {
    fork_side();
    fill<<<1, 32, 0, s>>>(z, 1);
    fill<<<1, 32, 0, s>>>(y, 1);  // <- missing_edge race "on lines 8 and 9"
    copy<<<1, 32, 0, side>>>(x, y);  // <~ missing_edge
    join_side();
  }
  SCENARIO(copy_beside_kernel) {
    fork_side();
    cudaMemcpyAsync(y, pinned, BYTES, H2D, s);  // <- copy_beside_kernel race "Nodes of a graph"
    copy<<<1, 32, 0, side>>>(x, y);  // <~ copy_beside_kernel
    join_side();
  }
  SCENARIO(host_node_beside_copy) {
    fork_side(), cudaLaunchHostFunc(side, bump, pinned);
    cudaMemcpyAsync(pinned, x, BYTES, D2H, s);  // <~ host_node_beside_copy
    join_side();
  }
  SCENARIO(read_early) {
    cudaLaunchHostFunc(s, bump, host);
    cudaMemcpyAsync(pinned, x, BYTES, D2H, s);  // <~ read_early
  }
  SCENARIO(freed_source) cudaMemcpyAsync(x, y, BYTES, cudaMemcpyDefault, s);  // <- freed_source api-misuse "y, has been freed"
  SCENARIO(never_freed) cudaMallocAsync(&scratch, BYTES, s);  // <~ never_freed
  SCENARIO(store_after_free_node) {
    cudaMallocAsync(&scratch, BYTES, s);
    cudaFreeAsync(scratch, s);  // <~ store_after_free_node
    fill<<<1, 32, 0, s>>>(scratch, 1);  // <- store_after_free_node invalid-pointer "scratch has been freed"
  }
  SCENARIO(free_beside_use) {
    cudaMallocAsync(&scratch, BYTES, s), fork_side();
    fill<<<1, 32, 0, s>>>(scratch, 1);  // <- free_beside_use race "frees scratch"
    cudaFreeAsync(scratch, side);  // <~ free_beside_use
    join_side();
  }
}

static void after_capture(const std::string &scenario) {
  float ms;
  SCENARIO(freed_source) cudaFree(y), y = nullptr;
  SCENARIO(freed_argument) cudaFree(x), x = nullptr;
  launch();
  SCENARIO(never_freed) launch();
  SCENARIO(read_early) host[1] = pinned[0];  // <- read_early race "before the host uses"
  SCENARIO(other_stream) cudaMemsetAsync(x, 0, BYTES, side);  // <- other_stream race "different streams"
  SCENARIO(timed_inside) cudaEventElapsedTime(&ms, event, event);  // <- timed_inside api-misuse "cudaEventRecordExternal"
  SCENARIO(default_stream) cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal), cudaStreamEndCapture(0, &graph);  // <- default_stream api-misuse "cannot be captured"
  SCENARIO(destroyed) cudaGraphExecDestroy(ready), cudaGraphLaunch(ready, s);  // <- destroyed api-misuse "has been destroyed"
}

static void built(const std::string &scenario) {
  cudaGraphNode_t clear, increase;
  int amount = 1;
  void *arguments[] = {&y, &amount};
  cudaKernelNodeParams kernel = {(void *)add, 1, 32, 0, arguments};
  cudaMemsetParams zeros = {y, 0, 0, 4, 32, 1};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemsetNode(&clear, graph, nullptr, 0, &zeros);  // <- built_without_edge race "depend on the earlier"
  cudaGraphAddKernelNode(&increase, graph, &clear, scenario != "built_without_edge", &kernel);  // <~ built_without_edge
  cudaGraphInstantiate(&ready, graph, 0), launch();
}

// Each gives a number that the test knows.
static void right_code(const std::string &scenario) {
  SCENARIO(many_launches) {
    begin(), fork_side(), add<<<1, 32, 0, s>>>(y, 1), add<<<1, 32, 0, side>>>(z, 2), join_side(), end();
    for (int i = 0; i < 2000; ++i) cudaGraphLaunch(ready, i % 3 ? s : side);
    cudaDeviceSynchronize(), printf("%d\n", first_of(y) + first_of(z));
  }
  SCENARIO(wider_than_the_lanes) {
    cudaMalloc(&scratch, 600 * 4), begin();
    cudaEvent_t root;
    cudaEventCreate(&root), cudaEventRecord(root, s);
    for (int i = 0; i < 600; ++i) {
      cudaStream_t branch;
      cudaStreamCreate(&branch), cudaStreamWaitEvent(branch, root);
      fill<<<1, 1, 0, branch>>>(scratch + i, i), order(branch, s), cudaStreamDestroy(branch);
    }
    copy<<<1, 32, 0, s>>>(y, scratch + 500), end(), launch(), launch();
    printf("%d\n", first_of(y)), cudaFree(scratch);
  }
  SCENARIO(dot_file) {
    begin(), add<<<1, 32, 0, s>>>(y, 1), cudaMemsetAsync(y, 0, BYTES, s), end();
    fflush(stdout), cudaGraphDebugDotPrint(graph, "/dev/stdout", 0);
  }
  SCENARIO(arguments_beside_an_array) {
    cudaArray_t array;
    const cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
    cudaMallocArray(&array, &channels, 8);
    begin(), add<<<1, 32, 0, s>>>(y, 1), end();
    cudaGraphNode_t node;
    size_t count = 1;
    cudaKernelNodeParams parameters;
    cudaGraphGetNodes(graph, &node, &count), cudaGraphKernelNodeGetParams(node, &parameters);
    void *first = nullptr;
    cudaMemcpy(&first, parameters.kernelParams[0], sizeof first, cudaMemcpyHostToHost);
    puts(first == y ? "same" : "other"), cudaFreeArray(array);
  }
  SCENARIO(reset) {
    begin(), cudaMallocAsync(&scratch, BYTES, s), end(), launch(), begin(), cudaMallocAsync(&scratch, BYTES, s);
    cudaDeviceReset(), x = y = z = pinned = nullptr;
    printf("%d\n", cudaMalloc(&x, BYTES));
  }
}

int main(int, char **arguments) {
  const std::string scenario = arguments[1];
  cudaMalloc(&x, BYTES), cudaMemset(x, 0, BYTES);
  cudaMalloc(&y, BYTES), cudaMemset(y, 0, BYTES);
  cudaMalloc(&z, BYTES), cudaMemset(z, 0, BYTES);
  cudaMallocHost(&pinned, BYTES), cudaMemset(pinned, 0, BYTES);
  cudaStreamCreate(&s), cudaStreamCreate(&side), cudaEventCreate(&event);
  built(scenario);
  begin(), while_capturing(scenario), add<<<1, 32, 0, s>>>(x, 1), end();
  after_capture(scenario);
  cudaDeviceSynchronize(), cudaMemset(y ? y : z, 0, BYTES);
  right_code(scenario);
  cudaFree(x), cudaFree(y), cudaFree(z), cudaFreeHost(pinned);
}
