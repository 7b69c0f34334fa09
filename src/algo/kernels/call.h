/* What every algorithm's kernel starts with. The caller's source shares the file scope, so names
 * there start with rn_. After this file, source.c defines:
 *
 *     RN_INPUT_PARAMS, RN_INPUTS   a kernel's last parameters, and them as an `rn_inputs`
 *     RN_LETS(c)                   declares the caller's lets, before one of its expressions
 *
 * For each input, here named `in`:
 *     rn_in_length(c)
 *     rn_in_prefetch(c, i, count)  by a group of RN_GROUP items together
 *     rn_in_read(c, i)             an rn_in_element: what memory holds for position i
 *     rn_in_read_run(c, i, e)      RN_RUN of them, from a multiple of RN_RUN, in wide loads
 *     rn_in_apply(c, e, i, &v)     runs the steps to an rn_in_value; false if a filter drops it
 *     rn_in_at(c, i)               both at once, for an input without filters
 *     RN_IN_FILTERS
 *
 * For each output that was given, here named `to`: rn_to_type and RN_HAS_TO.
 *
 * With RN_GATHERS_ONLY the kernels are stream kernels. There are no runs then, and only a kernel's
 * own body can read an input or its length. */

#if RN_IS_LONG
typedef ulong rn_index;
#else
typedef uint rn_index;
#endif

#ifndef RN_RUN
#define RN_RUN 1
#endif

/* Switches that are off unless the host defines them. */
#ifndef RN_FOLDS
#define RN_FOLDS 0
#endif
#ifndef RN_SCANS
#define RN_SCANS 0
#endif

#define RN_EACH(k, count) _Pragma("unroll") for (uint k = 0; k < (count); k++)

#if RN_GATHERS_ONLY
#define RN_ARRAY(c, name) name
#else
#define RN_ARRAY(c, name) (c).name
#endif

#define RN_DEFINE_VALUE_OF(name)                                                                   \
    static rn_##name##_value rn_##name##_value_of(rn_inputs c, rn_##name##_element e,              \
                                                  rn_index i) {                                    \
        rn_##name##_value value;                                                                   \
        rn_##name##_apply(c, e, i, &value);                                                        \
        return value;                                                                              \
    }

#define RN_LINE_BYTES 128
#define RN_PREFETCH(first, count)                                                                  \
    RN_EACH (rn_k, ((count) * sizeof *(first)-1) / (RN_GROUP * RN_LINE_BYTES) + 1) {               \
        const uint rn_at = (rn_k * RN_GROUP + get_local_id(0)) * RN_LINE_BYTES;                    \
        if (rn_at < (count) * sizeof *(first))                                                     \
            prefetch((global const uchar *)(first) + rn_at, 1);                                    \
    }

/* The widest unit of 16, 8 or 4 bytes that a run is made of, or 0 to move single elements. */
#define RN_UNIT_BYTES(T)                                                                           \
    (!RN_IS_ALIGNED || RN_RUN * sizeof(T) % 4 ? 0                                                  \
     : RN_RUN * sizeof(T) % 8                 ? 4                                                  \
     : RN_RUN * sizeof(T) % 16                ? 8                                                  \
                                              : 16)

#define RN_RUN_OF(T)                                                                               \
    union {                                                                                        \
        T at[RN_RUN];                                                                              \
        uint4 units_16[(RN_RUN * sizeof(T) + 15) / 16];                                            \
        uint2 units_8[(RN_RUN * sizeof(T) + 7) / 8];                                               \
        uint units_4[(RN_RUN * sizeof(T) + 3) / 4];                                                \
    }

#define RN_IF_UNITS(T, bytes)                                                                      \
    if (RN_UNIT_BYTES(T) == bytes)                                                                 \
        RN_EACH (rn_k, RN_RUN * sizeof(T) / bytes)

/* to[k] member = from[k], for each k under RN_RUN. */
#define RN_READ_RUN(T, from, to, member)                                                           \
    do {                                                                                           \
        RN_RUN_OF(T) rn_run;                                                                       \
        RN_IF_UNITS(T, 16) rn_run.units_16[rn_k] = ((global const uint4 *)(from))[rn_k];           \
        RN_IF_UNITS(T, 8) rn_run.units_8[rn_k] = ((global const uint2 *)(from))[rn_k];             \
        RN_IF_UNITS(T, 4) rn_run.units_4[rn_k] = ((global const uint *)(from))[rn_k];              \
        RN_EACH (rn_k, RN_RUN)                                                                     \
            (to)[rn_k] member = RN_UNIT_BYTES(T) ? rn_run.at[rn_k] : (from)[rn_k];                 \
    } while (0)

#define RN_WRITE_RUN(T, to, from)                                                                  \
    do {                                                                                           \
        RN_RUN_OF(T) rn_run;                                                                       \
        RN_EACH (rn_k, RN_RUN) {                                                                   \
            if (RN_UNIT_BYTES(T))                                                                  \
                rn_run.at[rn_k] = (from)[rn_k];                                                    \
            else                                                                                   \
                (to)[rn_k] = (from)[rn_k];                                                         \
        }                                                                                          \
        RN_IF_UNITS(T, 16)((global uint4 *)(to))[rn_k] = rn_run.units_16[rn_k];                    \
        RN_IF_UNITS(T, 8)((global uint2 *)(to))[rn_k] = rn_run.units_8[rn_k];                      \
        RN_IF_UNITS(T, 4)((global uint *)(to))[rn_k] = rn_run.units_4[rn_k];                       \
    } while (0)
