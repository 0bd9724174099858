/* The library's version and the names of its results. */
#include "billow/base.h"

#define TEXT(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char* blw_version(void) {
    return VERSION_TEXT(BLW_VERSION_MAJOR, BLW_VERSION_MINOR, BLW_VERSION_PATCH);
}

const char* blw_result_name(blw_result result) {
    switch (result) {
    case BLW_OK:
        return "ok";
    case BLW_ERROR_ARGUMENT:
        return "bad argument";
    case BLW_ERROR_STATE:
        return "invalid state";
    case BLW_ERROR_MEMORY:
        return "out of memory";
    case BLW_ERROR_FULL:
        return "no room";
    case BLW_ERROR_NOT_FOUND:
        return "not found";
    case BLW_ERROR_FORMAT:
        return "malformed input";
    case BLW_ERROR_LIMIT:
        return "past a limit";
    case BLW_ERROR_IO:
        return "unreadable file";
    case BLW_ERROR_UNSUPPORTED:
        return "unsupported";
    }
    return "unknown result";
}
