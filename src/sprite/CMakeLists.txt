target_sources(billow PRIVATE
    animator.c bake.c builder.c cross.c cycle.c flipbook.c registry.c sample.c)
