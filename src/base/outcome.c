#include "base/outcome.h"

bool outcome_require(outcome *self, bool condition, const char *format, ...) {
    if (condition || self->status != RN_OK)
        return self->status == RN_OK;
    va_list arguments;
    va_start(arguments, format);
    error_vformat(format, arguments);
    va_end(arguments);
    if (self->prefix)
        error_format("%s: %s", self->prefix, rn_error_message());
    return outcome_try(self, RN_ERROR_ARGUMENT);
}
