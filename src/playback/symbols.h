/* What a save's table names for playbacks and clip players. */
#ifndef BLWI_PLAYBACK_SYMBOLS_H
#define BLWI_PLAYBACK_SYMBOLS_H

#include "save/table.h"

extern const blwi_symbol_kind blwi_timeline_symbol;
extern const blwi_symbol_kind blwi_playback_callback_symbol;

#endif
