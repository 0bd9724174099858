/* Reads a glTF of two nodes from memory. */
#include <billow/import.h>

#include <stdio.h>

int main(void) {
    const char file[] = "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"children\": [1]}, {\"name\": \"hand\"}]}";
    blw_asset* asset = NULL;
    blw_error error;
    if (blw_asset_create(NULL, &(blw_asset_desc){.data = file, .size = sizeof file - 1}, &asset, &error) != BLW_OK) {
        puts(error.message);
        return 1;
    }
    const bool found = blw_asset_find_node(asset, "hand") == 1;
    blw_asset_destroy(asset);
    return found ? 0 : 1;
}
