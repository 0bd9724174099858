billow_add_kernels(avx2 blend.c blend_space.c groups.c joint.c matrix.c root.c sample.c single.c transition.c)
