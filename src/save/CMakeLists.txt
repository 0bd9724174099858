target_sources(billow PRIVATE
    clock.c file.c memory.c pool.c reference.c state.c table.c)
