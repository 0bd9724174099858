billow_add_kernels(avx2 blend.c matrix.c sample.c)
