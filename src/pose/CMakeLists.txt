target_sources(billow PRIVATE
    clips.c crowd.c layers.c mixer.c root.c root_motion.c run.c skeleton.c skeleton_store.c skin.c
    bake/bake.c bake/bindings.c bake/channels.c bake/draft.c bake/fit.c bake/pack.c)
