billow_add_kernels(avx2 evaluate.c)
billow_add_kernels(avx512 lookup.c vectors.c)
