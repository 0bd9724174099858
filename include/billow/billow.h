/* All of the core library. The importers are apart, in import.h. Start with base.h for the conventions. */
#ifndef BILLOW_BILLOW_H
#define BILLOW_BILLOW_H

#include "billow/base.h"
#include "billow/batch.h"
#include "billow/geometry.h"
#include "billow/time.h"
#include "billow/timeline.h"
#include "billow/timeline_builder.h"

#endif
