// Refuses the compilers that are known to be wrong for a target. CMake asks this too.
#pragma once

// CUDA 12.8 to 13.2.1 can leave stale values in registers after nested divergence (NVIDIA's issue
// 6111901). The fix changes every kernel here from Blackwell on, and none before. CUDA 13.2.2 has
// nvcc 13.2.86.
#if __CUDA_ARCH__ >= 1000 && \
    __CUDACC_VER_MAJOR__ * 100000 + __CUDACC_VER_MINOR__ * 1000 + __CUDACC_VER_BUILD__ < 1302086
#error CUDA 12.8 to 13.2.1 miscompile for Blackwell. Use CUDA 13.2.2 or later, with driver 580 or later
#endif
