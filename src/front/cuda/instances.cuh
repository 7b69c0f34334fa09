/* Follows every CUDA source, so that -D can name instances of its kernel templates. */
#ifdef RUNNEL_INSTANCES
; template RUNNEL_INSTANCES;
#endif
