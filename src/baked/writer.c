#include "baked/writer.h"

#include <string.h>

void blwi_write_text(blwi_writer* writer, const char* text) {
    text = text != NULL ? text : "";
    const size_t length = strlen(text);
    blwi_write_u32(writer, (uint32_t)length);
    blwi_write_array(writer, text, length + 1, 1);
}

void blwi_write_names(blwi_writer* writer, const blwi_names* names) {
    blwi_write_u32(writer, (uint32_t)names->offsets.count);
    for (size_t i = 0; i < names->offsets.count; i++) {
        blwi_write_text(writer, blwi_names_get(names, i));
    }
}
