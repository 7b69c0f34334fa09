/* The stream suite's kernels. Each has its model in the C file that launches it. */

/* forms.c */

kernel void brighten(uchar image<>, uchar amount, out uchar result<>) {
    result = add_sat(image, amount);
}

kernel void twelve(uint a<>, out uint r0<>, out uint r1<>, out uint r2<>, out uint r3<>,
                   out uint r4<>, out uint r5<>, out uint r6<>, out uint r7<>, out uint r8<>,
                   out uint r9<>, out uint r10<>, out uint unassigned<>) {
    r0 = a, r1 = a + 1, r2 = a + 2, r3 = a + 3, r4 = a + 4, r5 = a + 5;
    r6 = a + 6, r7 = a + 7, r8 = a + 8, r9 = a + 9;
    if (a & 1)
        return;
    r10 = a + 10;
}

typedef struct particle {
    uint place[3];
    ushort age;
    uchar2 marks;
} particle;

typedef struct gains {
    uint of_axis[3];
} gains;

kernel void advance(particle p<>, uchar4 colour<>, gains gain, out particle next<>,
                    out uchar4 swapped<>, out ushort age<>) {
    next = p;
    for (int i = 0; i < 3; i++)
        next.place[i] *= gain.of_axis[i];
    next.marks = p.marks.yx;
    swapped.xyz = colour.zyx;
    age = ++next.age;
}

kernel void stencil(uint a[][], out uint r<>) {
    int2 at = instance().xy;
    r = a[at.y][at.x - 1] + 3 * a[at.y][at.x + 2] + 5 * a[at - (int2)(0, 1)] +
        7 * a[indexof(r).xy + (float2)(1, 1)];
}

kernel void look_up(int index<>, float place<>, uint table[], particle ps[], out uint4 r<>) {
    r = (uint4)(table[index] + table[(uint)index], table[(long)index << 20], table[place],
                ps[index].place[index] + ps[(char)index].age);
}

kernel void look_up_4d(int4 index<>, uint a[][][][], uint b[][][], out uint r<>) {
    r = a[index] + 3 * b[index.x][index.y][index.z];
}

kernel void permute(int2 to<>, uint2 a<>, out uint2 r[][], out uchar marks[]) {
    r[to.y][to.x].y = a.x;
    marks[to.x] = 7;
}

kernel void spread(out uint r[]) {
    r[2 * instance().x] = instance().x;
}

kernel uint tap(uint a[], int step) {
    return a[instance().x + step];
}

kernel void split(uint a<>, out uint high<>, out uint low<>) {
    high = a >> 16;
    low = (a & 0xffff) + (uint)indexof(a).x;
}

reduce void add(uint a<>, reduce uint r<>) {
    r += a;
}

kernel void calls(uint a<>, uint table[], out uint2 r<>) {
    uint out, reduce;
    split(a, out, reduce);
    split(tap(table, -1), r.y, r.x);
    add(out + 3 * reduce, r.x);
}

/* shapes.c */

kernel void blend(uint a<>, uint b<>, out uint r<>) {
    r = 3 * a + b;
}

kernel void blend_bytes(uchar a<>, uchar b<>, out uchar r<>) {
    r = 3 * a + b;
}

kernel void locate(uint a<>, out int4 at<>, out int4 from<>) {
    at = instance() + convert_int4(indexof(at)) * 1000;
    from = convert_int4(indexof(a));
}

/* reductions.c. These compose maps x -> m * x + c, which is associative but not commutative. */

reduce void compose(uint a<>, reduce uint r<>) {
    uint m = a >> 16 | 1;
    r = (r >> 16 | 1) * m << 16 | ((r & 0xffff) * m + a & 0xffff);
}

reduce void compose_bytes(uchar a<>, reduce uchar r<>) {
    uint m = a >> 4 | 1;
    r = (r >> 4 | 1) * m << 4 | ((r & 0xf) * m + a & 0xf);
}

typedef struct affine {
    uint scale, shift, count;
} affine;

reduce void compose_structs(affine a<>, reduce affine r<>) {
    r.scale = (r.scale | 1) * (a.scale | 1);
    r.shift = r.shift * (a.scale | 1) + a.shift;
    r.count += a.count;
}

reduce void sum(float a<>, reduce float r<>) {
    r += a;
}

kernel void first_best(uint index<>, uint keys[], uint mask, reduce uint best<>) {
    if ((keys[index] & mask) > (keys[best] & mask))
        best = index;
}

/* confinement.c. Every element of each object has the same value, and none of its neighbours'. */

constant uint ones[5] = {1, 1, 1, 1, 1};
constant uint twos[3] = {2, 2, 2};

kernel void wild_indices(int i<>, gains gain, out uint4 r<>) {
    uint threes[6] = {3, 3, 3, 3, 3, 3}, fours[2][3] = {{4, 4, 4}, {4, 4, 4}};
    threes[i] = 3;
    threes[(uint)i >> 3] = 3;
    fours[i >> 8][(long)i << 33] = 4;
    r.x = ones[i] + 10 * twos[~i] + 100 * ones[5];
    r.y = threes[i >> 1] + 10 * fours[1][i];
    r.z = gain.of_axis[i];
    r.w = vload4(i, threes).w + 10 * *(uint *)((char *)fours + i);
}

kernel void wild_pointers(int i<>, long address<>, out uint4 r<>) {
    uint threes[4] = {3, 3, 3, 3}, fours[3] = {4, 4, 4};
    uint *chosen = i & 1 ? threes : fours;
    constant uint *table = i & 2 ? ones : twos;
    *(uint *)address = 99;
    r.x = *(uint *)address + *(constant uint *)address;
    chosen[(i >> 2) + 100000] = 99;
    r.y = chosen[i & 2] + table[(i & 1) + (i & 2) * 100000];
    for (uint *p = threes; p != threes + (i & 3); p++)
        *p += 1;
    r.z = threes[0] + threes[1] + threes[2] + threes[3];
    r.w = fours[0] + fours[1] + fours[2];
}

/* forms.c: elements of other sizes, and what else a stream kernel may take. */

typedef struct tally {
    uchar flag;
    uint counts[150];
} tally;

reduce void merge(tally a<>, reduce tally r<>) {
    for (int i = 0; i < 150; i++)
        r.counts[i] += a.counts[i];
}

kernel void widths(long a<>, short3 b<>, out long r<>, out short3 s<>) {
    r = a * 3 + b.z;
    s = b.zxy;
}

kernel void resample(image2d_t picture, sampler_t how, out uint r<>) {
    r = read_imageui(picture, how, instance().yx).y;
}
