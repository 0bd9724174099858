target_sources(billow PRIVATE
    arena.c coroutine.c extension.c future.c list.c order.c outcome.c resume.c rollback.c scheduler.c stack.c start.c
    step.c stop.c task.c)
