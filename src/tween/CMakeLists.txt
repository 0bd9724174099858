target_sources(billow PRIVATE
    advance.c callbacks.c channel.c claims.c create.c curves.c driver.c driver_snapshot.c evaluate.c glide.c
    item_time.c pool.c sequence.c start.c timing.c tween.c)
