billow_add_kernels(avx2 blend.c blend_space.c groups.c ik.c joint.c matrix.c model_space.c root.c sample.c single.c
    transition.c)
