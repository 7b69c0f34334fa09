/* Runnel: one data-parallel kernel source for GPUs and the CPU's vector units.
 *
 *     rn_device *device; rn_program *program; rn_kernel *kernel; rn_buffer *image;
 *     rn_device_open(NULL, &device);
 *     rn_program_from_file(device, "brighten.cl", &program);
 *     rn_program_find_kernel(program, "brighten", &kernel);
 *     rn_buffer_create(device, &(rn_buffer_desc){RN_U8, .extent = {n}, .data = pixels}, &image);
 *     RN_RUN(kernel, image, 40, image);
 *     rn_buffer_read(NULL, image, 0, n, pixels);
 *
 * These hold for every declaration unless it says otherwise:
 * - Failure. A call returns a status, and rn_error_message() has the cause. A handle that it was
 *   to produce is set to null.
 * - Ownership. Arguments are borrowed for the call only. Objects keep alive what they were made
 *   from and wait for work that uses them, so handles may be released in any order, at any time
 *   when no other call is using that handle. Releasing null does nothing.
 * - Threads. Any call may be made from any thread, also on one handle at the same time.
 * - Descriptors (`rn_*_desc`, rn_source). Zero means default. `reserved` must be zero; later
 *   versions put new fields there.
 * - Descriptions (`rn_*_info`). The object owns them and they never change. Later versions add
 *   fields at the end.
 * - Axes. Index 0 is x, the fastest. */
#ifndef RUNNEL_RUNNEL_H
#define RUNNEL_RUNNEL_H

#include <runnel/algo.h>
#include <runnel/algo_sort.h>
#include <runnel/bc.h>
#include <runnel/buffer.h>
#include <runnel/dds.h>
#include <runnel/device.h>
#include <runnel/interop.h>
#include <runnel/launch.h>
#include <runnel/mode.h>
#include <runnel/program.h>
#include <runnel/queue.h>
#include <runnel/rle.h>
#include <runnel/rnl.h>
#include <runnel/sequence.h>
#include <runnel/status.h>
#include <runnel/texture.h>

#endif
