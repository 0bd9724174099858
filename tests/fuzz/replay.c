/* Runs a fuzz target on the files that are named, without libFuzzer. */
#include "checks.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argument_count, char** arguments) {
    CHECK(argument_count > 1);
    for (int i = 1; i < argument_count; i++) {
        (void)fprintf(stderr, "%s\n", arguments[i]);
        FILE* file = fopen(arguments[i], "rb");
        CHECK(file != NULL && fseek(file, 0, SEEK_END) == 0);
        const long size = ftell(file);
        CHECK(size >= 0 && fseek(file, 0, SEEK_SET) == 0);
        uint8_t* data = exact_block((size_t)size, 1);
        CHECK(fread(data, 1, (size_t)size, file) == (size_t)size && fclose(file) == 0);
        LLVMFuzzerTestOneInput(data, (size_t)size);
        free(data);
    }
    return 0;
}
