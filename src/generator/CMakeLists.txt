target_sources(billow PRIVATE
    advance.c builder.c create.c generator.c recipes.c save.c)
