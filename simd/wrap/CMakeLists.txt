billow_add_kernels(avx512 wrap.c)
