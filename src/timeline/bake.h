/* The stages of baking. */
#ifndef BLWI_TIMELINE_BAKE_H
#define BLWI_TIMELINE_BAKE_H

#include "timeline/assembly.h"

/* Whether any of the chain's segments needs more than a straight piece. */
bool blwi_chain_is_curved(const blw_chain* chain);

/* Adds to the draft's open run one flat piece, or all the pieces of a chain that has keys. */
blw_result blwi_draft_value(blwi_piece_draft* draft, const blwi_track_plan* track, uint32_t start, const void* value,
                            blw_error* error);
blw_result blwi_draft_chain(blwi_piece_draft* draft, const blw_chain* chain, blw_error* error);

/* Groups the timeline's float tracks where that pays, and where `max_bytes` in all leaves room. */
blw_result blwi_bake_groups(blw_timeline* timeline, blwi_piece_draft* draft, size_t max_bytes, blw_error* error);

#endif
