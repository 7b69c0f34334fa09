/* Sizes, alignments and the types of expressions. The file passes if it is accepted. */
#define LAYOUT(T, size, align) _Static_assert(sizeof(T) == (size) && _Alignof(T) == (align), #T)

LAYOUT(bool, 1, 1);
LAYOUT(unsigned long long int, 8, 8);
LAYOUT(half, 2, 2);
LAYOUT(char3, 4, 4);
LAYOUT(float3, 16, 16);
LAYOUT(double16, 128, 128);
LAYOUT(size_t, 8, 8);
LAYOUT(local int *, 8, 8);
LAYOUT(short[3][5], 30, 2);
LAYOUT(int (*)[7], 8, 8);
LAYOUT(int *[7], 56, 8);

struct mixed { char c; float3 v; short s; };
LAYOUT(struct mixed, 48, 16);
struct __attribute__((packed)) tight { char c; int i; };
LAYOUT(struct tight, 5, 1);
struct one_tight { char c; int i __attribute__((packed)); short s; };
LAYOUT(struct one_tight, 8, 2);
struct raised { char c; char d __attribute__((aligned(8))); } __attribute__((__aligned__(32)));
LAYOUT(struct raised, 32, 32);
union either { char c[5]; int i; };
LAYOUT(union either, 8, 4);
struct holder { char c; union { long l; struct { char x, y; }; }; int rest[]; };
LAYOUT(struct holder, 16, 8);
typedef int loose __attribute__((aligned(1)));
LAYOUT(loose, 4, 1);
typedef float quad __attribute__((ext_vector_type(4)));
LAYOUT(quad, 16, 16);
enum plain { ONE = 1 };
LAYOUT(enum plain, 4, 4);
enum __attribute__((packed)) small { MOST = 255 };
LAYOUT(enum small, 1, 1);
enum wide { HUGE = 1L << 40 };
LAYOUT(enum wide, 8, 8);

constant int counted[] = {1, 2, [9] = 3, 4, [0] = 5};
_Static_assert(sizeof counted == 11 * 4);
constant int rows[][2] = {1, 2, 3, {4}, {5}};
_Static_assert(sizeof rows == 3 * 8);
constant char words[][4] = {"ab", "abcd"}, joined[] = "a\0" "\u00e9";
_Static_assert(sizeof words == 8 && sizeof joined == 5);

/* Only the overload of the exact type has a result of one byte. */
#define OVERLOADS(T)                                                                               \
    char __attribute__((overloadable)) is_##T(T);                                                  \
    int __attribute__((overloadable)) is_##T(bool);
#define HAS_TYPE(e, T) _Static_assert(sizeof(is_##T(e)) == 1 && sizeof(e) == sizeof(T), #e)
OVERLOADS(uchar) OVERLOADS(int) OVERLOADS(uint) OVERLOADS(long) OVERLOADS(ulong) OVERLOADS(half)
OVERLOADS(float) OVERLOADS(double) OVERLOADS(char4) OVERLOADS(long2) OVERLOADS(uint4)
OVERLOADS(float2) OVERLOADS(short8)

void expressions(uchar b, uint u, half h, float f, char4 c, double2 d, float3 v, global int *p) {
    HAS_TYPE(2147483647, int);
    HAS_TYPE(2147483648, long);
    HAS_TYPE(0x80000000, uint);
    HAS_TYPE(0x8000000000000000, ulong);
    HAS_TYPE(1lu, ulong);
    HAS_TYPE(1e1, double);
    HAS_TYPE(1.h, half);
    HAS_TYPE(b + b, int);
    HAS_TYPE(-b, int);
    HAS_TYPE(b << 1L, int);
    HAS_TYPE(b += 1, uchar);
    HAS_TYPE(u + 1, uint);
    HAS_TYPE(u + 1L, long);
    HAS_TYPE(h * 2, half);
    HAS_TYPE(h * f, float);
    HAS_TYPE(f ? b : u, uint);
    HAS_TYPE(p - p, long);
    HAS_TYPE(c + 1, char4);
    HAS_TYPE(!c, char4);
    HAS_TYPE(d < 1, long2);
    HAS_TYPE(d && d, long2);
    HAS_TYPE(v.hi, float2);
    HAS_TYPE(add_sat(b, 1), uchar);
    HAS_TYPE(max(b, 300), int);
    HAS_TYPE(abs(convert_int4(c)), uint4);
    HAS_TYPE(pow(f, 2), float);
    HAS_TYPE(sqrt(2), float);
    HAS_TYPE(dot(d, d), double);
    HAS_TYPE(upsample(c.xxxxyyyy, b), short8);
    HAS_TYPE(mad24(get_local_id(0), u, 1), uint);
    HAS_TYPE(({ f; }), float);
    _Static_assert(vec_step(v) == 4 && vec_step(int) == 1 && sizeof __func__ == 12);
}
