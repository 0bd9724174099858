/* All of the core library. The importers are apart, in import.h. Start with base.h for the conventions. */
#ifndef BILLOW_BILLOW_H
#define BILLOW_BILLOW_H

#include "billow/base.h"
#include "billow/batch.h"
#include "billow/body.h"
#include "billow/clock.h"
#include "billow/cloth.h"
#include "billow/cloth_shape.h"
#include "billow/coroutine.h"
#include "billow/crowd.h"
#include "billow/curve.h"
#include "billow/debug.h"
#include "billow/destination.h"
#include "billow/driver.h"
#include "billow/ease.h"
#include "billow/future.h"
#include "billow/geometry.h"
#include "billow/playback.h"
#include "billow/pose_clips.h"
#include "billow/scheduler.h"
#include "billow/sequence.h"
#include "billow/skeleton.h"
#include "billow/sprite.h"
#include "billow/time.h"
#include "billow/timeline.h"
#include "billow/timeline_builder.h"
#include "billow/tween.h"
#include "billow/verlet.h"
#include "billow/verlet_forces.h"

#endif
