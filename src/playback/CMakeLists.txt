target_sources(billow PRIVATE
    playback.c pool.c write.c)
