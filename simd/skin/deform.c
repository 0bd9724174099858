/* Linear blend skinning, after Magnenat-Thalmann, Laperriere and Thalmann, "Joint-Dependent Local Deformations for Hand
 * Animation and Object Grasping" (1988).
 *
 * Characters go a vector at a time, and those that are too few to be worth one go singly. Both ways do the same
 * arithmetic in the same order. */
#include "simd/skin/group.h"
#include "simd/skin/single.h"

enum {
    MOST_SINGLES = WIDE / 2 /* More than this many singles cost more than a group with spare lanes. */
};

static void deform(const blwi_skin_store* shared_store, const blwi_skin_args* shared_args) {
    /* Copies, which the stores cannot alias. */
    const blwi_skin_store store = *shared_store;
    const blwi_skin_args args = *shared_args;
    size_t done = 0;
    for (; done + MOST_SINGLES < args.count; done += WIDE) {
        deform_group(&store, &args, done);
    }
    for (; done < args.count; done++) {
        deform_single(&store, &args, character_at(&args, done));
    }
}

const blwi_skin_kernels WIDE_NAME(blwi_skin) = {.deform = deform};
