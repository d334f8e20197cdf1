/* A permutation as a kernel's argument. C++, CUDA and OpenCL all read this file. */
#ifndef SPLITPOINT_DENSE_WALK_H
#define SPLITPOINT_DENSE_WALK_H

enum { walk_axes = 8, walk_tile = 32, swapped_columns = 8 };

typedef struct {
    long from[walk_axes];
    long to[walk_axes];
    unsigned extent[walk_axes];
    unsigned rank;
    unsigned elements;
} PermuteWalk;

#endif
