billow_add_kernels(avx2 filter.c)
