target_sources(billow PRIVATE
    animator.c bake.c builder.c cycle.c events.c flipbook.c grid.c query.c registry.c sample.c staging.c
    store.c tick.c)
