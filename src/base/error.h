/* The per-thread error text behind rn_error_message(). */
#ifndef RUNNEL_BASE_ERROR_H
#define RUNNEL_BASE_ERROR_H

#include <runnel/status.h>
#include <stdarg.h>

#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))

/* Replaces the message. The arguments may include rn_error_message(). Never allocates. */
void error_format(const char *format, ...) PRINTF_LIKE(1, 2);
void error_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* Records a message and gives `status`, for `return ERROR_SET(...)`. */
#define ERROR_SET(status, ...) (error_format(__VA_ARGS__), (rn_status)(status))

#endif
