/* How each kind of part steps. */
#include "generator/generator.h"

#include <string.h>

/* One call on one node. A start rewinds the node, so a parent need not. */
typedef struct call {
    blw_generator* generator;
    uint32_t node;
    bool starts;
    const void* input;
    unsigned char* output;
} call;

/* What a body's macros leave for its node. */
typedef struct body_turn {
    blw_turn view;
    const blwi_part* part;
    void* output;
    const char* output_type;
    bool has_given;
    int32_t child; /* Plus one. */
    const char* failure;
} body_turn;

static blw_generator_status advance(call self);

static const blwi_part* part_of(call self) {
    BLWI_ASSERT(self.node < self.generator->node_count);
    return &self.generator->nodes[self.node].part;
}

static blwi_generator_progress* progress_of(call self) {
    return &self.generator->progress[self.node];
}

static unsigned char* buffer_of(call self) {
    return self.generator->buffers + self.generator->nodes[self.node].buffer_offset;
}

static call child_of(call self, int32_t index, unsigned char* output) {
    BLWI_ASSERT(index >= 0 && (uint32_t)index < part_of(self)->child_count);
    return (call){self.generator, part_of(self)->first_child + (uint32_t)index, self.starts, self.input, output};
}

static blw_generator_status start_child(call self, int32_t index) {
    self.starts = true;
    return advance(child_of(self, index, self.output));
}

static float ramp_value(const blwi_part* part, int32_t index) {
    BLWI_ASSERT(index >= 0 && index < part->count);
    const double fraction = part->count > 1 ? (double)index / (double)(part->count - 1) : 1.0;
    const double eased = blw_easing_evaluate(part->as.ramp.easing, fraction);
    const double from = part->as.ramp.from;
    return eased == 1.0 ? part->as.ramp.to : (float)(from + eased * (part->as.ramp.to - from));
}

static blw_generator_status advance_source(call self) {
    const blwi_part* part = part_of(self);
    const int32_t index = progress_of(self)->index;
    if (index >= part->count) {
        return BLW_GENERATOR_ENDED;
    }
    if (part->kind == BLWI_PART_COUNT) {
        memcpy(self.output, &index, sizeof index);
    } else {
        const float value = ramp_value(part, index);
        memcpy(self.output, &value, sizeof value);
    }
    progress_of(self)->index++;
    return BLW_GENERATOR_VALUE;
}

void blw_turn_give(blw_turn* turn, const char* type, const void* value, size_t size) {
    body_turn* body = (body_turn*)turn;
    if (value == NULL || size == 0 || size != body->part->output_size) {
        body->failure = "a body gave a value that is not of its output type";
        return;
    }
    if (type != NULL && strcmp(blwi_type_spelling(type, size), body->output_type) != 0) {
        body->failure = "a body gave a value whose type is not spelled as its output type is";
        return;
    }
    memcpy(body->output, value, size);
    body->has_given = true;
}

blw_yield blw_turn_run(blw_turn* turn, size_t child) {
    body_turn* body = (body_turn*)turn;
    if (child >= body->part->child_count) {
        return blw_turn_fail(turn, "a body ran a child that its desc does not list");
    }
    body->child = (int32_t)child + 1;
    return BLW_REQUEST_;
}

blw_yield blw_turn_fail(blw_turn* turn, const char* message) {
    ((body_turn*)turn)->failure = message != NULL ? message : "a body gave up";
    return BLW_REQUEST_;
}

/* NULL if the body kept to the rules. */
static const char* failure_of(const body_turn* body, blw_yield result) {
    if (body->failure != NULL) {
        return body->failure;
    }
    if (result == BLW_NEXT_) {
        return body->has_given || body->part->output_size == 0 ? NULL : "a body with an output yielded no value";
    }
    if (result == BLW_LOST_) {
        return "a yield stands in a switch of the body's own, or a break left the body";
    }
    const bool is_known = result == BLW_DONE || (result == BLW_REQUEST_ && body->child != 0);
    return is_known ? NULL : "a body returned neither a yield nor BLW_DONE";
}

static blw_generator_status advance_body(call self) {
    blw_generator* generator = self.generator;
    const blwi_part* part = part_of(self);
    blwi_generator_progress* progress = progress_of(self);
    const size_t offset = generator->nodes[self.node].state_offset;
    if (self.starts) {
        memcpy(generator->states + offset, generator->initial_states + offset, part->state_size);
    }
    blw_generator_status status =
        progress->index != 0 ? advance(child_of(self, progress->index - 1, self.output)) : BLW_GENERATOR_ENDED;
    while (status == BLW_GENERATOR_ENDED) {
        body_turn body = {.view = {&progress->point, self.input, part->user},
                          .part = part,
                          .output = self.output,
                          .output_type = (const char*)buffer_of(self)};
        const blw_yield result = part->as.body(&body.view, generator->states + offset);
        progress->index = result == BLW_REQUEST_ ? body.child : 0;
        generator->failure = failure_of(&body, result);
        if (generator->failure != NULL) {
            return BLW_GENERATOR_ERROR;
        }
        if (result != BLW_REQUEST_) {
            return result == BLW_DONE ? BLW_GENERATOR_ENDED : BLW_GENERATOR_VALUE;
        }
        status = start_child(self, progress->index - 1);
    }
    return status;
}

static blw_generator_status advance_sequence(call self) {
    blwi_generator_progress* progress = progress_of(self);
    blw_generator_status status = advance(child_of(self, progress->index, self.output));
    while (status == BLW_GENERATOR_ENDED && (uint32_t)progress->index + 1 < part_of(self)->child_count) {
        progress->index++;
        status = start_child(self, progress->index);
    }
    return status;
}

static blw_generator_status advance_repeat(call self) {
    const int32_t repeats = part_of(self)->count;
    BLWI_ASSERT(repeats >= 0 || repeats == BLWI_REPEAT_FOREVER);
    if (progress_of(self)->index == repeats) {
        return BLW_GENERATOR_ENDED;
    }
    const blw_generator_status status = advance(child_of(self, 0, self.output));
    if (status != BLW_GENERATOR_ENDED || self.starts) {
        return status;
    }
    if (repeats != BLWI_REPEAT_FOREVER && ++progress_of(self)->index == repeats) {
        return BLW_GENERATOR_ENDED;
    }
    return start_child(self, 0);
}

static blw_generator_status advance_adaptor(call self) {
    BLWI_ASSERT(part_of(self)->child_count == 1);
    const blwi_part* part = part_of(self);
    unsigned char* value = part->kind == BLWI_PART_TAP ? self.output : buffer_of(self);
    const blw_generator_status status = advance(child_of(self, 0, value));
    if (status != BLW_GENERATOR_VALUE) {
        return status;
    }
    if (part->kind == BLWI_PART_MAP) {
        part->as.map(value, self.output, part->user);
    } else if (part->kind == BLWI_PART_TAP) {
        part->as.tap(value, part->user);
    } else if (part->user != NULL) {
        memcpy(part->user, value, part->buffer_size);
    }
    return status;
}

static blw_generator_status combine_statuses(blw_generator_status left, blw_generator_status right) {
    return right == BLW_GENERATOR_VALUE ? left : right;
}

static blw_generator_status advance_pipe(call self) {
    BLWI_ASSERT(part_of(self)->child_count == 2);
    blw_generator_status status = advance(child_of(self, 0, buffer_of(self)));
    if (self.starts && status != BLW_GENERATOR_ERROR) {
        status = combine_statuses(status, start_child(self, 1));
    }
    self.starts = false;
    self.input = buffer_of(self);
    return status == BLW_GENERATOR_VALUE ? advance(child_of(self, 1, self.output)) : status;
}

static blw_generator_status advance_zip(call self) {
    BLWI_ASSERT(part_of(self)->as.right_offset <= part_of(self)->output_size);
    const blw_generator_status left = advance(child_of(self, 0, self.output));
    if (left == BLW_GENERATOR_ERROR) {
        return left;
    }
    return combine_statuses(left, advance(child_of(self, 1, self.output + part_of(self)->as.right_offset)));
}

static blw_generator_status advance(call self) {
    const blwi_part* part = part_of(self);
    if (self.starts) {
        *progress_of(self) = (blwi_generator_progress){0};
    }
    if (self.starts || part->input_size == 0) {
        self.input = NULL;
    }
    switch (part->kind) {
    case BLWI_PART_COUNT:
    case BLWI_PART_RAMP:
        return advance_source(self);
    case BLWI_PART_BODY:
        return advance_body(self);
    case BLWI_PART_SEQUENCE:
        return advance_sequence(self);
    case BLWI_PART_REPEAT:
        return advance_repeat(self);
    case BLWI_PART_PIPE:
        return advance_pipe(self);
    case BLWI_PART_ZIP:
        return advance_zip(self);
    default:
        return advance_adaptor(self);
    }
}

blw_generator_status blwi_generator_advance(blw_generator* generator, bool starts, const void* input) {
    BLWI_ASSERT(generator->is_stepping && generator->failure == NULL);
    return advance((call){generator, 0, starts, input, generator->buffers});
}
