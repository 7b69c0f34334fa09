#include "base/error.h"

#include <stdio.h>
#include <string.h>

enum {
    MESSAGE_BYTES = 4096
};

static _Thread_local char message[MESSAGE_BYTES];

const char *rn_error_message(void) {
    return message;
}

void error_vformat(const char *format, va_list arguments) {
    char staged[MESSAGE_BYTES]; /* the old message may be among the arguments */
    (void)vsnprintf(staged, sizeof staged, format, arguments);
    memcpy(message, staged, strlen(staged) + 1);
}

void error_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_vformat(format, arguments);
    va_end(arguments);
}
