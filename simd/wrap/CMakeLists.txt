billow_add_kernels(avx2 wrap.c)
