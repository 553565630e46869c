// This folder is laid out as PyTorch's headers are, and takes no time to compile.
#pragma once
#include <torch/all.h>
