billow_add_kernels(avx2 deform.c)
