target_sources(billow PRIVATE
    bytes.c open.c reader.c write.c writer.c)
