target_sources(billow PRIVATE
    clips.c clips_store.c crowd.c layers.c mixer.c root.c root_motion.c run.c skeleton.c skeleton_store.c skin.c
    bake/bake.c bake/bindings.c bake/channels.c bake/clip.c bake/draft.c bake/fit.c bake/measure.c bake/pack.c
    bake/quantise.c bake/reach.c)
target_sources(billow PRIVATE
    events.c ik.c transition.c transition_start.c
    blend_space/create.c blend_space/markers.c blend_space/neutral.c blend_space/triangulate.c blend_space/update.c)
