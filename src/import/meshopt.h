/* Buffer views compressed as EXT_meshopt_compression and KHR_meshopt_compression say, through libmeshoptimizer. */
#ifndef BLWI_IMPORT_MESHOPT_H
#define BLWI_IMPORT_MESHOPT_H

#include "import/buffer.h"
#include "import/json.h"

/* A buffer view's extension object, or NULL if it is not compressed. */
const json_t* blwi_meshopt_extension(const json_t* view);

/* Decodes `packed`, which the extension object describes, into `size` bytes that last as long as the load's buffers.
 * BLW_ERROR_UNSUPPORTED in a build without the library. */
blw_result blwi_meshopt_decode(blwi_load* load, const json_t* extension, blwi_buffer packed, uint64_t size,
                               blwi_buffer* decoded);

#endif
