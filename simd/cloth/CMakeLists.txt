billow_add_kernels(avx2 collide.c collide_links.c collide_self.c hinge.c integrate.c limits.c links.c step.c write.c)
