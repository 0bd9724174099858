#include "playback/symbols.h"

#include "billow/playback.h"

const blwi_symbol_kind blwi_timeline_symbol = {"a timeline", "blw_save_name_timeline"};
const blwi_symbol_kind blwi_playback_callback_symbol = {"an on_event", "blw_save_name_playback_callback"};

void blw_save_name_timeline(blw_save_table* table, const char* name, const blw_timeline* timeline) {
    blwi_save_table_add(table, name, (blwi_symbol){.kind = &blwi_timeline_symbol, .address = (void*)timeline});
}

void blw_save_name_playback_callback(blw_save_table* table, const char* name, blw_playback_callback* callback) {
    blwi_save_table_add(table, name,
                        (blwi_symbol){.kind = &blwi_playback_callback_symbol, .function = (blwi_function*)callback});
}
