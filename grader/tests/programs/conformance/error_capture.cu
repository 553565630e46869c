// What each call returns during stream capture, and whether the capture survives it.
#include <cstdio>
#include <functional>
#include <thread>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))
// The call, made in a capture of `s`; then the capture's status, and how it ends.
#define DURING(call) during(#call, [&] { return call; })

__global__ void idle() {}
__device__ int variable;
static void nothing(void *) {}
static void callback(cudaStream_t, cudaError_t, void *) {}

constexpr auto H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;
constexpr auto kGlobal = cudaStreamCaptureModeGlobal, kLocal = cudaStreamCaptureModeThreadLocal,
               kRelaxed = cudaStreamCaptureModeRelaxed;
cudaStream_t s, side, blocking, apart;
cudaEvent_t event, outside;
cudaStreamCaptureMode mode;
cudaGraph_t graph;
char *device, *pinned, *managed, host[64];
alignas(4096) char page[4096];

static cudaError_t launch(cudaStream_t stream) {
  cudaGetLastError();
  idle<<<1, 1, 0, stream>>>();
  return cudaGetLastError();
}

static void during(const char *text, const std::function<cudaError_t()> &call) {
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaStreamBeginCapture(s, mode);
  launch(s);
  const cudaError_t result = call();
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaStreamIsCapturing(s, &status);
  graph = nullptr;
  const cudaError_t end = cudaStreamEndCapture(s, &graph);
  size_t nodes = 0;
  if (graph) cudaGraphGetNodes(graph, nullptr, &nodes), cudaGraphDestroy(graph);
  printf("%s: %d, status %d, end %d, %zu nodes\n", text, result, status, end, nodes);
  cudaDeviceSynchronize();
}

static cudaError_t fork_side() { return cudaEventRecord(event, s), cudaStreamWaitEvent(side, event); }
static cudaError_t join_side() { return cudaEventRecord(event, side), cudaStreamWaitEvent(s, event); }
static cudaError_t spoil() { return cudaStreamSynchronize(s); }
static cudaError_t elsewhere(const std::function<cudaError_t()> &call) {
  cudaError_t result;
  std::thread([&] { result = call(); }).join();
  return result;
}
static cudaError_t in_mode(cudaStreamCaptureMode other, const std::function<cudaError_t()> &call) {
  cudaThreadExchangeStreamCaptureMode(&other);
  const cudaError_t result = call();
  cudaThreadExchangeStreamCaptureMode(&other);
  return result;
}
static cudaError_t allocate() {
  void *unused;
  return cudaMalloc(&unused, 4);
}

static void by_mode() {
  void *p, *q, *r;
  size_t size;
  cudaMalloc(&q, 4), cudaMallocHost(&r, 4);
  DURING(allocate());
  DURING(elsewhere(allocate));
  DURING(in_mode(kRelaxed, allocate));
  DURING(in_mode(kLocal, allocate));
  DURING(elsewhere([] { return in_mode(kLocal, allocate); }));
  DURING(cudaMallocPitch(&p, &size, 4, 4));
  DURING(cudaMallocHost(&p, 4));
  DURING(cudaMallocManaged(&p, 4));
  DURING(cudaFree(q));
  DURING(cudaFree(nullptr));
  DURING(cudaFreeHost(r));
  DURING(cudaMallocAsync(&p, 4, apart));
  cudaMallocAsync(&q, 4, apart);
  DURING(cudaFreeAsync(q, apart));
  DURING(cudaDeviceSynchronize());
  DURING(elsewhere(cudaDeviceSynchronize));
  DURING(cudaStreamSynchronize(s));
  DURING(cudaStreamSynchronize(apart));
  DURING(cudaStreamQuery(apart));
  DURING(cudaEventSynchronize(outside));
  DURING(cudaEventQuery(outside));
  DURING(cudaMemcpy(device, host, 4, H2D));
  DURING(cudaMemcpyAsync(host, device, 4, D2H, apart));
}

static void legacy_stream() {
  cudaStreamCaptureStatus status;
  unsigned flags;
  DURING(launch(0));
  DURING(cudaMemcpy(host, device, 4, D2H));
  DURING(cudaMemcpyAsync(device, pinned, 4, H2D));
  DURING(cudaMemset(device, 0, 4));
  DURING(cudaMemcpyToSymbol(variable, host, 4));
  DURING(cudaEventRecord(event));
  DURING(cudaStreamWaitEvent(0, outside));
  DURING((cudaEventRecord(event, s), cudaStreamWaitEvent(0, event)));
  DURING(cudaStreamSynchronize(0));
  DURING(cudaStreamQuery(0));
  DURING(cudaStreamIsCapturing(0, &status));
  DURING(cudaStreamGetFlags(0, &flags));
  DURING(cudaDeviceSynchronize());
}

static void in_the_stream() {
  void *p;
  float ms;
  size_t size;
  cudaGraph_t other;
  cudaGraphExec_t ready;
  cudaMemLocation gpu{cudaMemLocationTypeDevice, 0};
  cudaGraphCreate(&other, 0), cudaGraphInstantiate(&ready, other, 0);
  DURING(cudaStreamQuery(s));
  DURING(cudaStreamBeginCapture(s, mode));
  DURING(cudaMemcpyAsync(device, host, 4, H2D, s));
  DURING(cudaMemcpyAsync(host, device, 4, D2H, s));
  DURING(cudaMemcpyAsync(host, pinned, 4, cudaMemcpyHostToHost, s));
  DURING(cudaMemcpyAsync(device, host, 0, H2D, s));
  DURING(cudaMemcpyAsync(device, nullptr, 4, H2D, s));
  DURING(cudaMemsetAsync(device, 0, 4, s));
  DURING(cudaMemsetAsync(device, 0, 0, s));
  DURING(cudaLaunchHostFunc(s, nothing, nullptr));
  DURING(cudaStreamAddCallback(s, callback, nullptr, 0));
  DURING(cudaStreamAttachMemAsync(s, managed));
#if CUDART_VERSION >= 13000
  DURING(cudaMemPrefetchAsync(managed, 4, gpu, 0, s));
#else
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_v2
  DURING(cudaMemPrefetchAsync(managed, 4, gpu, 0, s));
#endif
  DURING((cudaMallocAsync(&p, 4, s), cudaFreeAsync(p, s)));
  DURING(cudaFreeAsync(device, s));
  cudaMallocAsync(&p, 4, s);
  DURING(cudaFreeAsync(p, s));
  DURING(cudaGraphLaunch(ready, s));
  DURING(cudaGraphUpload(ready, s));
  DURING(cudaGraphLaunch(ready, apart));
  DURING(cudaGraphInstantiate(&ready, other, 0));
  DURING(cudaHostRegister(page, sizeof page, 0));
  cudaHostRegister(page, sizeof page, 0);
  DURING(cudaHostUnregister(page));
  DURING(cudaMemGetInfo(&size, &size));
  DURING(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  DURING(cudaEventElapsedTime(&ms, outside, outside));
  DURING(cudaStreamWaitEvent(s, outside));
  DURING(cudaStreamWaitEvent(s, event));
  cudaEventRecord(outside, s);
  DURING(cudaStreamWaitEvent(s, outside));
  DURING(cudaStreamWaitEvent(s, outside, cudaEventWaitExternal));
  DURING(cudaEventRecordWithFlags(event, s, cudaEventRecordExternal));
  DURING((cudaEventRecord(event, s), cudaStreamWaitEvent(side, event, cudaEventWaitExternal)));
  DURING((cudaEventRecord(event, s), cudaEventSynchronize(event)));
  DURING((cudaEventRecord(event, s), cudaEventQuery(event)));
  DURING((cudaEventRecord(event, s), cudaEventElapsedTime(&ms, outside, event)));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventElapsedTime(&ms, outside, event));
  SHOW(cudaStreamWaitEvent(side, event));
  const cudaEvent_t stale = event;
  DURING(cudaStreamWaitEvent(s, stale));
  SHOW(cudaEventRecord(stale, s));
  SHOW(cudaEventSynchronize(stale));
}

static void forks() {
  DURING(launch(apart));
  DURING(fork_side());
  DURING((fork_side(), launch(side)));
  SHOW(launch(side));
  DURING((fork_side(), launch(side), join_side()));
  DURING((fork_side(), launch(side), join_side(), launch(side)));
  DURING((fork_side(), launch(side), join_side(), cudaStreamDestroy(side)));
  DURING((fork_side(), launch(side), cudaStreamDestroy(side)));
  DURING((launch(side), fork_side(), launch(side), join_side()));
  DURING((fork_side(), cudaStreamSynchronize(side)));
  DURING((fork_side(), cudaStreamEndCapture(side, &graph)));
  DURING((cudaStreamBeginCapture(side, mode), fork_side()));
  SHOW(cudaStreamEndCapture(side, &graph));
  DURING(elsewhere([] { return cudaStreamEndCapture(s, &graph); }));
  DURING(cudaStreamEndCapture(s, nullptr));
  DURING((spoil(), launch(s)));
  DURING((spoil(), cudaMemsetAsync(device, 0, 4, s)));
  DURING((spoil(), cudaEventRecord(event, s)));
  DURING((spoil(), cudaStreamWaitEvent(s, outside)));
  DURING((cudaEventRecord(event, s), spoil(), cudaStreamWaitEvent(side, event)));
  DURING((spoil(), spoil()));
  DURING((spoil(), allocate()));
  DURING((spoil(), cudaDeviceSynchronize()));
  DURING((spoil(), launch(0)));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMalloc(&device, 64), cudaMallocHost(&pinned, 64), cudaMallocManaged(&managed, 64);
  cudaStreamCreate(&blocking), cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaEventCreate(&outside), cudaEventRecord(outside, apart), launch(0), cudaDeviceSynchronize();
  SHOW(cudaStreamBeginCapture(0, kGlobal));
  SHOW(cudaStreamBeginCapture(blocking, cudaStreamCaptureMode(3)));
  SHOW(cudaStreamEndCapture(blocking, &graph));
  SHOW(cudaEventRecordWithFlags(outside, apart, cudaEventRecordExternal));
  SHOW(cudaStreamWaitEvent(apart, outside, cudaEventWaitExternal));
  s = blocking;
  for (const auto each : {kRelaxed, kLocal, kGlobal}) printf("-- mode %d\n", mode = each), by_mode();
  puts("-- in the stream"), in_the_stream();
  puts("-- forks"), forks();
  puts("-- a blocking stream"), legacy_stream();
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  puts("-- a non-blocking stream"), legacy_stream();
  s = cudaStreamPerThread;
  puts("-- the thread's stream"), DURING(launch(s)), DURING(launch(0));
  cudaStreamBeginCapture(blocking, kGlobal);
  SHOW(cudaStreamDestroy(blocking));
  SHOW(allocate());
}
