billow_add_kernels(avx2 frames.c)
