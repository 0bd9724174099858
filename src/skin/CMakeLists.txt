target_sources(billow PRIVATE
    check.c deform.c mesh.c)
