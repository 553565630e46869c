#pragma once
#include <ATen/Tensor.h>
#include <ATen/ops/add.h>
#include <ATen/ops/empty_like.h>
