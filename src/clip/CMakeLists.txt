target_sources(billow PRIVATE
    batch.c crossing.c events.c playhead.c wrap.c)
