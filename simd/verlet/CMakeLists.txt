billow_add_kernels(avx2 springs.c)
