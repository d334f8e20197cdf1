// Kernels that move elements, in the C that CUDA and OpenCL have in common. Whoever includes this defines
// Element, KERNEL, GLOBAL, LOCAL, BARRIER, THREAD, GROUP and GROUP_SIZE, which is a multiple of walk_tile.

// One element for each thread, in the order of the destination.
KERNEL gather(GLOBAL const Element* source, long from, GLOBAL Element* destination, long to, PermuteWalk walk) {
    unsigned rest = GROUP * GROUP_SIZE + THREAD;
    if (rest >= walk.elements) {
        return;
    }
#pragma unroll
    for (unsigned axis = 0; axis < walk_axes; ++axis) {
        if (axis < walk.rank) {
            const unsigned index = rest % walk.extent[axis];
            rest /= walk.extent[axis];
            from += index * walk.from[axis];
            to += index * walk.to[axis];
        }
    }
    destination[to] = source[from];
}

// One tile of the first two axes for each group. It is read along the second and written along the first.
KERNEL transpose(GLOBAL const Element* source, long from, GLOBAL Element* destination, long to, PermuteWalk walk) {
    LOCAL Element tile[walk_tile][walk_tile + 1];
    const unsigned tiles0 = (walk.extent[0] + walk_tile - 1) / walk_tile;
    const unsigned tiles1 = (walk.extent[1] + walk_tile - 1) / walk_tile;
    const unsigned first0 = GROUP % tiles0 * walk_tile;
    const unsigned first1 = GROUP / tiles0 % tiles1 * walk_tile;
    unsigned rest = GROUP / tiles0 / tiles1;
#pragma unroll
    for (unsigned axis = 2; axis < walk_axes; ++axis) {
        if (axis < walk.rank) {
            const unsigned index = rest % walk.extent[axis];
            rest /= walk.extent[axis];
            from += index * walk.from[axis];
            to += index * walk.to[axis];
        }
    }
    const unsigned lane = THREAD % walk_tile;
    for (unsigned line = THREAD / walk_tile; line < walk_tile; line += GROUP_SIZE / walk_tile) {
        if (first0 + line < walk.extent[0] && first1 + lane < walk.extent[1]) {
            tile[line][lane] = source[from + (first0 + line) * walk.from[0] + (first1 + lane) * walk.from[1]];
        }
    }
    BARRIER;
    for (unsigned line = THREAD / walk_tile; line < walk_tile; line += GROUP_SIZE / walk_tile) {
        if (first0 + lane < walk.extent[0] && first1 + line < walk.extent[1]) {
            destination[to + (first0 + lane) * walk.to[0] + (first1 + line) * walk.to[1]] = tile[lane][line];
        }
    }
}

// Applies `count` row swaps, at most GROUP_SIZE / 2, to swapped_columns columns for each group. One after
// another they would each wait for memory. So a thread takes one of the rows involved, follows the swaps
// backwards to the row that ends there, and all move at once. Threads with the same row write the same value.
KERNEL swap_rows(GLOBAL Element* matrix, long offset, long stride, int rows, int columns,
                 GLOBAL const int* record, long record_offset, int first, int count) {
    LOCAL int partner[GROUP_SIZE / 2];
    const int thread = THREAD;
    if (thread < count) {
        const int pivot = record[record_offset + first + thread];
        partner[thread] = pivot >= 1 && pivot <= rows ? pivot - 1 : first + thread;
    }
    BARRIER;
    const int row = thread < count || thread >= 2 * count ? first + thread : partner[thread - count];
    int origin = row;
    for (int swap = count - 1; swap >= 0; --swap) {
        origin = origin == first + swap ? partner[swap] : origin == partner[swap] ? first + swap : origin;
    }
    const long column = (long)GROUP * swapped_columns;
    const long moved = thread < 2 * count && origin != row ? columns - column : 0;
    Element values[swapped_columns] = {0};
#pragma unroll
    for (int step = 0; step < swapped_columns; ++step) {
        if (step < moved) {
            values[step] = matrix[offset + (column + step) * stride + origin];
        }
    }
    BARRIER;
#pragma unroll
    for (int step = 0; step < swapped_columns; ++step) {
        if (step < moved) {
            matrix[offset + (column + step) * stride + row] = values[step];
        }
    }
}
