all: by_nvcc by_host_compiler

%.o: %.cu
	$(NVCC) -O2 -arch=sm_60 -MMD -dc $< -o $@

libsum.a: sum.o twice.o
	$(NVCC) -lib $^ -o $@

by_nvcc: main.cpp libsum.a
	$(NVCC) $< -L. -lsum -o $@

# With NVIDIA's own static runtime, from the folder CUDA_LIBRARIES.
by_host_compiler: main.cpp libsum.a
	$(NVCC) -dlink libsum.a -o link.o
	$(CXX) $^ link.o $(CUDA_LIBRARIES) -lcudart_static -ldl -lpthread -lrt -o $@
