target_sources(billow PRIVATE
    advance.c advance_many.c await.c callbacks.c capture.c chains.c channel.c claims.c create.c curves.c driver.c
    driver_list.c driver_save.c driver_snapshot.c end.c evaluate.c lanes.c layers.c owners.c pool.c pool_export.c
    pool_import.c pool_snapshot.c prefetch.c remains.c retarget.c root_lanes.c rows.c sequence.c span.c spring.c start.c
    timing.c tween.c write.c)
