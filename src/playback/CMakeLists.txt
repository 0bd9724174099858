target_sources(billow PRIVATE
    clip_player.c clip_player_save.c control.c desc.c playhead.c pool.c save.c start.c step.c symbols.c write.c)
