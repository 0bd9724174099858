target_sources(billow PRIVATE
    about.c array.c backend.c blocks.c clock.c context.c debug.c destination.c error.c hash.c index.c maths.c names.c
    pool.c snapshot.c stride.c time.c)
