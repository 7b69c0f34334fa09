/* In place of src/prebuilt's shelves: for the library that records them, and for one without. */
#include "runtime/shelf.h"

shelf *shelf_prebuilt(void) {
    return NULL;
}
