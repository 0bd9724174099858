target_sources(billow PRIVATE
    catalogue.c check.c copy.c cubic.c evaluate.c families.c fit.c make.c minimax.c parse.c scanner.c)
