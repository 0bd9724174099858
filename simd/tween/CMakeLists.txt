billow_add_kernels(avx2 advance.c)
billow_add_kernels(avx512 spring.c)
