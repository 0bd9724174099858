target_sources(billow PRIVATE
    assembly.c bake.c bake_groups.c bake_keys.c block.c builder.c chain.c sample.c store.c timeline.c value.c)
