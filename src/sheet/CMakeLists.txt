target_sources(billow PRIVATE
    sheet.c store.c)
