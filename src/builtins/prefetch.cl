/* prefetch() on a target that cannot ask for it. */
//@ prefetch_bytes

void prefetch_bytes(ulong address, ulong size_bytes) {
}
