/* billow bake: a glTF or a sheet, as one baked file. */
#include "cli/commands.h"
#include "cli/loaded_file.h"
#include "cli/output_file.h"
#include "cli/progress.h"
#include "cli/text.h"

#include <sys/stat.h>
#include <unistd.h>

static void show_progress(uint32_t done, uint32_t count, void* user) {
    progress* bar = user;
    bar->total = count;
    if (done > 0) {
        progress_update(bar, done, clock_seconds());
    }
}

static status write_bytes(const char* path, const void* bytes, size_t size) {
    output_file output;
    TRY(output_file_open(path, &output));
    fwrite(bytes, 1, size, output.stream);
    return output_file_close(&output, STATUS_OK);
}

/* A sheet's clips have no bytes of their own, and no error. */
static void print_clips(const loaded_file* baked) {
    printf("clips %u\n", file_clip_count(baked));
    for (blw_clip clip = 0; clip < file_clip_count(baked); clip++) {
        const file_clip info = file_clip_at(baked, clip);
        printf("  #%-4u %9.4f s", clip, blw_to_seconds(info.length));
        if (baked->poses != NULL) {
            const blw_pose_clip_info pose = blw_pose_clips_clip_info(baked->poses, clip);
            printf("  %8zu bytes  error %-9.3g", pose.bytes, pose.error);
        }
        char name[1024];
        printf("%s%s\n", info.name[0] != '\0' ? "  " : "", text_printable(info.name, name, sizeof name));
    }
}

static void warn_if_over_tolerance(const loaded_file* baked, float tolerance) {
    uint32_t over = 0;
    for (blw_clip clip = 0; baked->poses != NULL && clip < blw_pose_clips_count(baked->poses); clip++) {
        over += blw_pose_clips_clip_info(baked->poses, clip).error > tolerance;
    }
    if (over > 0) {
        FILE_WARN(baked,
                  "the error is over the tolerance in %u of its clips, which are left uncompressed: floats cannot keep "
                  "to %g of this file's units",
                  over, (double)tolerance);
    }
}

/* What is reported comes from loading the bytes again, before they replace anything. */
static status check_and_write(const options* given, const void* bytes, size_t size) {
    loaded_file baked = {.path = given->output, .context = given->context};
    status result = file_load_baked(&baked, bytes, size);
    result = result != STATUS_OK ? result : write_bytes(given->output, bytes, size);
    if (result == STATUS_OK) {
        char path[1024];
        print_clips(&baked);
        printf("\nwrote %zu bytes to %s\n", size, text_printable(given->output, path, sizeof path));
        warn_if_over_tolerance(&baked, given->tolerance);
    }
    file_close(&baked);
    return result;
}

static status bake_file(loaded_file* file, const options* given) {
    if (given->tolerance > 0 && blw_asset_node_count(file->asset) == 0) {
        FILE_WARN(file, "%s", "it has no joints, so --tolerance changes nothing");
    }
    progress bar = progress_begin(isatty(STDERR_FILENO) ? stderr : NULL, "clip", 0, clock_seconds());
    const blw_asset_bake_desc desc = {given->tolerance, given->shell, show_progress, &bar};
    const void* bytes = NULL;
    size_t size = 0;
    blw_error error;
    const blw_result result = blw_asset_bake(file->asset, &desc, &bytes, &size, &error);
    progress_erase(&bar);
    TRY(file_status(file, result, &error));
    return check_and_write(given, bytes, size);
}

status bake_command(const options* given) {
    struct stat input;
    struct stat output;
    if (stat(given->subject, &input) == 0 && stat(given->output, &output) == 0 && input.st_dev == output.st_dev &&
        input.st_ino == output.st_ino) {
        return BAD_USAGE("-o names the file that is being baked, which would be lost");
    }
    return with_file(given, FILE_TO_BAKE, bake_file);
}
