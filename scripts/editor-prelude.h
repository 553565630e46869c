// For clangd alone: what nvcc gives host code and clang does not.
#pragma once

template <typename A, typename B>
decltype(A() + B()) min(A a, B b);

template <typename A, typename B>
decltype(A() + B()) max(A a, B b);
