target_sources(billow PRIVATE
    curve.c piece_table.c piece_walk.c store.c)
