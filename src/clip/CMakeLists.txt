target_sources(billow PRIVATE
    batch.c crossing.c event_grid.c events.c playhead.c wrap.c)
