target_sources(billow PRIVATE
    checks.c forces.c grabs.c output.c particles.c rollback.c save.c sheet.c springs.c step.c system.c)
