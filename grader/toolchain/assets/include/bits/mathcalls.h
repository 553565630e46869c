// Stands in front of glibc's header of this name, which <math.h> includes once for each type.
// CUDA has always declared the functions below. glibc 2.41 and 2.42 added them as noexcept, and
// nvcc up to 13.0 refuses the two declarations together. So glibc's get another name.
#ifdef __CUDACC__
#define cospi(x) __workbook_glibc_cospi(x)
#define cospif(x) __workbook_glibc_cospif(x)
#define rsqrt(x) __workbook_glibc_rsqrt(x)
#define rsqrtf(x) __workbook_glibc_rsqrtf(x)
#define sinpi(x) __workbook_glibc_sinpi(x)
#define sinpif(x) __workbook_glibc_sinpif(x)
#endif

#include_next <bits/mathcalls.h>

#ifdef __CUDACC__
#undef cospi
#undef cospif
#undef rsqrt
#undef rsqrtf
#undef sinpi
#undef sinpif
#endif
