billow_add_kernels(avx2 advance.c spring.c)
