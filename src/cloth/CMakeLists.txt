target_sources(billow PRIVATE
    assign.c batch.c inspect.c instance.c output.c pace.c rollback.c save.c shape.c
    step.c step_jump.c step_motion.c step_plan.c step_rest.c step_targets.c
    bake/anchors.c bake/assemble.c bake/create.c bake/grid.c bake/load.c bake/store.c
    bake/mesh.c bake/normals.c bake/pack_cells.c bake/pack_links.c
    bake/pack_order.c bake/particles.c bake/rig.c bake/weld.c)
