/* Finding a character's clips and joints by the names that rigs usually give them. A clip that is missing is played by
 * the first, a joint that is missing by the last, and a character with no legs goes without their IK. */
#include "character.h"

#include <ctype.h>
#include <string.h>

typedef const char* name_getter(const character* self, uint32_t index);

/* In the order of preference. They have only small letters, so that "footl" is in "Foot.L" and in "foot_l". */
typedef const char* const words[5];

static const char* clip_name(const character* self, uint32_t clip) {
    return blw_timeline_clip_info(self->names, clip).name;
}

static const char* joint_name(const character* self, uint32_t joint) {
    return blw_skeleton_joint_info(self->skeleton, joint).name;
}

static bool has_word(const char* name, const char* word) {
    char letters[256] = "";
    for (size_t length = 0; *name != '\0' && length + 1 < sizeof letters; name++) {
        if (isalpha((unsigned char)*name)) {
            letters[length++] = (char)tolower((unsigned char)*name);
        }
    }
    return strstr(letters, word) != NULL;
}

/* The shortest name is the plainest: "Idle", and not "Sit_Chair_Idle". */
static uint32_t find(const character* self, name_getter* name_of, words wanted, uint32_t otherwise) {
    uint32_t found = BLW_NONE;
    for (const char* const* word = wanted; *word != NULL && found == BLW_NONE; word++) {
        for (uint32_t i = 0; name_of(self, i) != NULL; i++) {
            const bool is_plainer = found == BLW_NONE || strlen(name_of(self, i)) < strlen(name_of(self, found));
            found = is_plainer && has_word(name_of(self, i), *word) ? i : found;
        }
    }
    return found != BLW_NONE ? found : otherwise;
}

/* A root is its own parent here. */
static blw_joint parent_of(const character* self, blw_joint joint) {
    const blw_joint parent = blw_skeleton_joint_info(self->skeleton, joint).parent;
    return parent != BLW_NONE ? parent : joint;
}

static size_t depth_of(const character* self, blw_joint joint) {
    size_t depth = 0;
    for (; parent_of(self, joint) != joint; joint = parent_of(self, joint)) {
        depth++;
    }
    return depth;
}

/* The highest joint above `joint` that is not above `other` too: where their branches part. */
static blw_joint branch_of(const character* self, blw_joint joint, blw_joint other) {
    size_t depth = depth_of(self, joint);
    size_t other_depth = depth_of(self, other);
    blw_joint branch = joint;
    while (joint != other && depth + other_depth > 0) {
        if (depth >= other_depth) {
            branch = joint;
            joint = parent_of(self, joint);
            depth--;
        } else {
            other = parent_of(self, other);
            other_depth--;
        }
    }
    return branch;
}

void character_find_parts(character* self) {
    static words clips[CLIP_ROLES] = {[CLIP_IDLE] = {"idle", "stand"},
                                      [CLIP_WALK] = {"walk"},
                                      [CLIP_RUN] = {"run", "walk"},
                                      [CLIP_CHOP] = {"chop", "attack", "punch"},
                                      [CLIP_SLICE] = {"slice", "slash", "kick", "attack"},
                                      [CLIP_LUNGE] = {"lunge", "dodgeforward", "roll"},
                                      [CLIP_CHEER] = {"cheer", "wave"}};
    static words feet[2] = {{"leftfoot", "footl", "lfoot"}, {"rightfoot", "footr", "rfoot"}};
    for (size_t role = 0; role < CLIP_ROLES; role++) {
        self->roles[role] = find(self, clip_name, clips[role], 0);
    }
    const blw_joint last = blw_skeleton_joint_count(self->skeleton) - 1;
    self->has_legs = true;
    for (size_t side = 0; side < 2; side++) {
        blw_joint* leg = self->legs[side];
        leg[2] = self->sockets[SOCKET_FEET + side] = find(self, joint_name, feet[side], last);
        leg[1] = self->sockets[SOCKET_KNEES + side] = parent_of(self, leg[2]);
        leg[0] = parent_of(self, leg[1]);
        self->has_legs &= leg[0] != leg[1];
    }
    self->has_legs &= self->legs[0][0] != self->legs[1][0];
    self->sockets[SOCKET_HIPS] = parent_of(self, branch_of(self, self->legs[0][0], self->legs[1][0]));
    self->sockets[SOCKET_WEAPON] = find(self, joint_name, (words){"handslotr", "righthand", "handr", "rhand"}, last);
    self->head = find(self, joint_name, (words){"head"}, last);
    self->shoulder = branch_of(self, self->sockets[SOCKET_WEAPON], self->head);
    self->sockets[SOCKET_CHEST] = parent_of(self, self->shoulder);
    self->root = find(self, joint_name, (words){"root"}, self->sockets[SOCKET_HIPS]);
}
