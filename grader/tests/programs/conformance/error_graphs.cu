// What the calls that shape and instantiate a graph return for bad and borderline arguments.
#include <cstdio>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))
#if CUDART_VERSION < 13000
#define cudaGraphAddDependencies cudaGraphAddDependencies_v2
#define cudaGraphRemoveDependencies cudaGraphRemoveDependencies_v2
#endif

cudaGraph_t g, other;
cudaGraphExec_t ready;
cudaGraphNode_t a, b, c, n;
cudaStream_t s;

int main() {
  cudaStreamCreate(&s);
  size_t count = 1;
  cudaGraphNode_t found[4] = {};
  SHOW(cudaGraphCreate(&g, 1));
  SHOW(cudaGraphCreate(nullptr, 0));
  SHOW(cudaGraphDestroy(nullptr));
  SHOW(cudaGraphExecDestroy(nullptr));
  SHOW(cudaGraphLaunch(nullptr, s));
  SHOW(cudaGraphInstantiate(&ready, nullptr, 0));
  cudaGraphCreate(&g, 0), cudaGraphCreate(&other, 0);
  cudaGraphAddEmptyNode(&a, g, nullptr, 0), cudaGraphAddEmptyNode(&b, g, &a, 1);
  cudaGraphAddEmptyNode(&c, other, nullptr, 0);
  cudaGraphNode_t twice[] = {a, a}, null = nullptr;
  SHOW(cudaGraphAddEmptyNode(&n, g, twice, 2));
  SHOW(cudaGraphAddEmptyNode(&n, g, &c, 1));
  SHOW(cudaGraphAddEmptyNode(&n, g, &null, 1));
  SHOW(cudaGraphAddEmptyNode(&n, g, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(nullptr, g, nullptr, 0));
  SHOW(cudaGraphAddDependencies(g, &a, &b, nullptr, 1));
  SHOW(cudaGraphAddDependencies(g, &a, &a, nullptr, 1));
  SHOW(cudaGraphAddDependencies(g, &a, &c, nullptr, 1));
  SHOW(cudaGraphRemoveDependencies(g, &b, &a, nullptr, 1));
  SHOW(cudaGraphGetNodes(g, found, &count));
  printf("room for 1: %zu\n", count);
  count = 4, found[3] = a;
  SHOW(cudaGraphGetNodes(g, found, &count));
  printf("room for 4: %zu, the rest null: %d\n", count, found[3] == nullptr);
  count = 0;
  SHOW(cudaGraphGetNodes(g, found, &count));
  SHOW(cudaGraphGetNodes(g, nullptr, nullptr));
  SHOW(cudaGraphAddDependencies(g, &b, &a, nullptr, 1));
  SHOW(cudaGraphInstantiate(&ready, g, 0));
  cudaGraphInstantiateParams p = {};
  SHOW(cudaGraphInstantiateWithParams(&ready, g, &p));
  printf("result %d\n", p.result_out);
  SHOW(cudaGraphInstantiate(&ready, other, 0x100));
  SHOW(cudaGraphInstantiate(&ready, other, cudaGraphInstantiateFlagUpload));
  SHOW(cudaGraphNodeFindInClone(&n, a, other));
}
