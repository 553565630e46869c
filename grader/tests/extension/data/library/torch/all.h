#pragma once
#include <torch/nn.h>
#include <torch/types.h>
