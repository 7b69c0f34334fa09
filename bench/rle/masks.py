#!/usr/bin/env python3
"""Times COCO masks on one CPU thread, beside pycocotools:  masks.py LIBRUNNEL RESULTS.json

Each batch is one call for both. pycocotools gets and gives column-major masks, which is its best
case; Runnel's are row-major. Both allocate their output in each call, and results must agree.
"""
import collections
import ctypes as c
import json
import os
import statistics
import sys
import time

import numpy
import pycocotools.mask

os.environ["RUNNEL_CPU_THREADS"] = "1"
runnel = c.CDLL(sys.argv[1])
runnel.rn_error_message.restype = c.c_char_p
device = c.c_void_p()


class BufferDesc(c.Structure):
    _fields_ = [("type", c.c_uint32 * 3), ("rank", c.c_uint32), ("extent", c.c_size_t * 4),
                ("data", c.c_void_p), ("host_memory", c.c_void_p), ("reserved", c.c_uint64 * 8)]


class MasksDesc(c.Structure):
    _fields_ = [("masks", c.c_void_p), ("texture", c.c_void_p), ("form", c.c_int),
                ("runs", c.c_void_p), ("offsets", c.c_void_p), ("rest", c.c_uint64 * 11)]


def check(status):
    if status:
        sys.exit(runnel.rn_error_message().decode())


def wrap(array):
    shape = array.shape[::-1] if array.ndim == 3 else (array.nbytes,)
    desc = BufferDesc(rank=len(shape), extent=shape, host_memory=array.ctypes.data)
    buffer = c.c_void_p()
    check(runnel.rn_buffer_create(device, c.byref(desc), c.byref(buffer)))
    return buffer


def call(function, masks, runs, offsets, *rest):
    buffers = [wrap(masks), wrap(runs), wrap(offsets)]
    check(function(c.byref(MasksDesc(masks=buffers[0], runs=buffers[1], offsets=buffers[2])), *rest))
    for buffer in buffers:
        runnel.rn_buffer_release(buffer)


def encode(masks):
    runs = numpy.empty(masks.size + 4096, numpy.uint8)
    offsets = numpy.empty(len(masks) + 1, numpy.uint64)
    call(runnel.rn_masks_encode, masks, runs, offsets, None)
    ends = offsets.tolist()
    return [runs[begin:end].tobytes() for begin, end in zip(ends, ends[1:])]


def decode(rles):
    masks = numpy.empty((len(rles), *rles[0]["size"]), numpy.uint8)
    runs = numpy.frombuffer(b"".join(rle["counts"] for rle in rles), numpy.uint8)
    offsets = numpy.cumsum([0] + [len(rle["counts"]) for rle in rles], dtype=numpy.uint64)
    call(runnel.rn_masks_decode, masks, runs, offsets)
    return masks


def compare(name, batches):
    columns = [pycocotools.mask.decode(rles) for rles in batches]
    rows = [numpy.ascontiguousarray(masks.transpose(2, 0, 1)) for masks in columns]
    for rles, masks in zip(batches, rows):
        assert encode(masks) == [rle["counts"] for rle in rles]
        assert numpy.array_equal(decode(rles), masks)
    contenders = [(pycocotools.mask.encode, columns), (encode, rows),
                  (pycocotools.mask.decode, batches), (decode, batches)]
    times = [[] for _ in contenders]
    for _ in range(5):
        for (function, inputs), own in zip(contenders, times):
            start = time.perf_counter()
            for item in inputs:
                function(item)
            own.append(1e3 * (time.perf_counter() - start))
    ms = [statistics.median(own) for own in times]
    print(f"{name}: encode {ms[0]:.2f} / {ms[1]:.2f} ms = {ms[0] / ms[1]:.1f}x, "
          f"decode {ms[2]:.2f} / {ms[3]:.2f} ms = {ms[2] / ms[3]:.1f}x")


def blobs(count, side, grain):
    """One batch of random masks whose squares of `grain` pixels are set or not."""
    coarse = numpy.random.default_rng(1).random((side // grain, side // grain, count)) < 0.5
    masks = coarse.repeat(grain, 0).repeat(grain, 1).astype(numpy.uint8)
    return [pycocotools.mask.encode(numpy.asfortranarray(masks))]


def main():
    check(runnel.rn_device_open(b"cpu", c.byref(device)))
    by_image, by_size = collections.defaultdict(list), collections.defaultdict(list)
    with open(sys.argv[2], encoding="utf-8") as file:
        for result in json.load(file):
            rle = dict(result["segmentation"], counts=result["segmentation"]["counts"].encode())
            by_image[result["image_id"]].append(rle)
            by_size[tuple(rle["size"])].append(rle)
    compare("a call for each image", list(by_image.values()))
    compare("a call for each size", list(by_size.values()))
    compare("a call for each mask", [[rle] for rles in by_image.values() for rle in rles])
    compare("4,000 masks of 28 x 28", blobs(4000, 28, 14))
    compare("16 masks of 512 x 512, runs of 32", blobs(16, 512, 16))
    compare("4 masks of 512 x 512, noise", blobs(4, 512, 1))


main()
