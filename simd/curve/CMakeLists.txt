billow_add_kernels(avx2 evaluate.c)
