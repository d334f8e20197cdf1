// The small steps of blocked solves and factorizations, and batches of small products. Element (i, j) of a
// matrix is at its offset + i * its row stride + j * its column stride.

// C = alpha A B + beta C, with a tile of 4 x 4 for each thread. A tile's columns are far apart, so that
// neighbouring threads read neighbouring elements. A `side` of 1 writes only the upper triangle of C, and one
// of -1 only the lower.
KERNEL multiply(long batch, int m, int n, int k, Element alpha, Element beta, int conjugate_a, int conjugate_b,
                int side, int real_diagonal,
                GLOBAL const Element* a, long a_offset, long a_row, long a_column, long a_batch,
                GLOBAL const Element* b, long b_offset, long b_row, long b_column, long b_batch,
                GLOBAL Element* c, long c_offset, long c_row, long c_column, long c_batch) {
    const long across = (n + 3L) / 4;
    const long down = (m + 3L) / 4;
    const long thread = get_global_id(0);
    const long member = thread / across / down;
    if (member >= batch) {
        return;
    }
    const long left = thread % across;
    const long top = thread / across % down * 4;
    long rows[4];
    long columns[4];
    for (int step = 0; step < 4; ++step) {
        rows[step] = a_offset + member * a_batch + min(top + step, m - 1L) * a_row;
        columns[step] = b_offset + member * b_batch + min(left + step * across, n - 1L) * b_column;
    }
    Element sums[4][4] = {{0}};
    for (long inner = 0; inner < k; ++inner) {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
#pragma unroll
            for (int j = 0; j < 4; ++j) {
                sums[i][j] += times(conjugate_if(conjugate_a, a[rows[i] + inner * a_column]),
                                    conjugate_if(conjugate_b, b[columns[j] + inner * b_row]));
            }
        }
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
#pragma unroll
        for (int j = 0; j < 4; ++j) {
            const long row = top + i;
            const long column = left + j * across;
            if (row < m && column < n && side * (column - row) >= 0) {
                const long at = c_offset + member * c_batch + row * c_row + column * c_column;
                const Element sum =
                    times(alpha, sums[i][j]) + (size_of(beta) == 0 ? from_real(0) : times(beta, c[at]));
                c[at] = real_diagonal && row == column ? from_real(real_part(sum)) : sum;
            }
        }
    }
}

// X = L^-1 X by forward substitution, with a column of X for each thread.
KERNEL substitute(int order, int columns, int unit_diagonal, int conjugate,
                  GLOBAL const Element* l, long l_offset, long l_row, long l_column,
                  GLOBAL Element* x, long x_offset, long x_row, long x_column) {
    const long column = get_global_id(0);
    if (column >= columns) {
        return;
    }
    l += l_offset;
    x += x_offset + column * x_column;
    for (int row = 0; row < order; ++row) {
        Element value = x[row * x_row];
        for (int inner = 0; inner < row; ++inner) {
            value -= times(conjugate_if(conjugate, l[row * l_row + inner * l_column]), x[inner * x_row]);
        }
        x[row * x_row] = unit_diagonal ? value : over(value, conjugate_if(conjugate, l[row * (l_row + l_column)]));
    }
}

// Cholesky of the diagonal block from `first` up to `last` of a matrix of `order`, on one thread.
KERNEL cholesky_block(int order, int first, int last, GLOBAL Element* a, long offset, long down, long stride,
                      GLOBAL int* record, long record_offset) {
    if (get_global_id(0) != 0) {
        return;
    }
    a += offset;
    int failed = first == 0 ? 0 : record[record_offset + order];
    for (int column = first; column < last; ++column) {
        for (int row = column; row < last; ++row) {
            Element value = a[row * down + column * stride];
            for (int inner = first; inner < column; ++inner) {
                value -= times(a[row * down + inner * stride], conjugate_if(1, a[column * down + inner * stride]));
            }
            if (row == column && !(real_part(value) > 0) && failed == 0) {
                failed = column + 1;
            }
            a[row * down + column * stride] =
                row == column ? from_real(sqrt(real_part(value))) : value / real_part(a[column * (down + stride)]);
        }
    }
    record[record_offset + order] = failed;
}

// LU with partial pivoting of the columns from `first` up to `last` of a column-major panel, in one group.
// Rows are swapped across the whole panel.
KERNEL lu_strip(int rows, int columns, int first, int last, GLOBAL Element* a, long offset, long stride,
                GLOBAL int* record, long record_offset) {
    LOCAL Real largest[GROUP_SIZE];
    LOCAL int found[GROUP_SIZE];
    const int thread = THREAD;
    for (int column = first; column < last; ++column) {
        const long top = offset + column * stride;
        Real size = -1;
        int best = column;
        for (int row = column + thread; row < rows; row += GROUP_SIZE) {
            if (size_of(a[top + row]) > size) {
                size = size_of(a[top + row]);
                best = row;
            }
        }
        largest[thread] = size;
        found[thread] = best;
        BARRIER;
        if (thread == 0) {
            int winner = 0;
            for (int other = 1; other < GROUP_SIZE; ++other) {
                winner = largest[other] > largest[winner] ? other : winner;
            }
            found[0] = found[winner];
            record[record_offset + column] = found[0] + 1;
            const int failed = column == 0 ? 0 : record[record_offset + columns];
            record[record_offset + columns] = failed == 0 && largest[winner] == 0 ? column + 1 : failed;
        }
        BARRIER;
        for (int other = thread; other < columns; other += GROUP_SIZE) {
            const Element value = a[offset + other * stride + column];
            a[offset + other * stride + column] = a[offset + other * stride + found[0]];
            a[offset + other * stride + found[0]] = value;
        }
        BARRIER;
        for (int row = column + 1 + thread; row < rows; row += GROUP_SIZE) {
            const Element factor = size_of(a[top + column]) == 0 ? from_real(0) : over(a[top + row], a[top + column]);
            a[top + row] = factor;
            for (int other = column + 1; other < last; ++other) {
                a[offset + other * stride + row] -= times(factor, a[offset + other * stride + column]);
            }
        }
        BARRIER;
    }
}
