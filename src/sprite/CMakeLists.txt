target_sources(billow PRIVATE
    animator.c bake.c builder.c cycle.c events.c flipbook.c grid.c registry.c sample.c)
