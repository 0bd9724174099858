billow_add_kernels(avx2 collide.c links.c step.c write.c)
