target_sources(billow PRIVATE
    bake.c bake_groups.c bake_keys.c block.c builder.c chain.c sample.c timeline.c value.c)
