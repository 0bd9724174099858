target_sources(billow PRIVATE
    arena.c coroutine.c export.c export_stack.c extension.c future.c import.c import_stack.c list.c order.c outcome.c
    resume.c rollback.c save.c scheduler.c stack.c start.c step.c stop.c task.c)
