/* Status codes and error messages. The library never prints or exits. */
#ifndef RUNNEL_STATUS_H
#define RUNNEL_STATUS_H

#ifdef __cplusplus
extern "C" {
#endif

#define RN_API __attribute__((visibility("default")))

typedef enum rn_status {
    RN_OK = 0,
    RN_ERROR_ARGUMENT = 1,    /* a call's argument is invalid, or does not fit the kernel */
    RN_ERROR_SOURCE = 2,      /* kernel source is wrong, or past a stated limit */
    RN_ERROR_FILE = 3,        /* a file cannot be read or written */
    RN_ERROR_MEMORY = 4,      /* host or device memory is exhausted */
    RN_ERROR_NO_DEVICE = 5,   /* the device, its driver or its compiler is absent */
    RN_ERROR_UNSUPPORTED = 6, /* the device lacks a feature, or a device limit is exceeded */
    RN_ERROR_DEVICE = 7,      /* the driver failed or the device was lost */
    RN_ERROR_INTERNAL = 8,    /* a fault in Runnel */
    RN_ERROR_DATA = 9,        /* encoded data is damaged, truncated or not of its format */
    RN_ERROR_CHECK = 10,      /* the kernel checker found a fault in a kernel */
} rn_status;

/* Describes the calling thread's latest failure. The library owns the text, which stays valid
 * until that thread's next failure. Never null; does not block. */
RN_API const char *rn_error_message(void);

#ifdef __cplusplus
}
#endif
#endif
