// The small steps of blocked solves and factorizations, and batches of small products. Element (i, j) of a
// matrix is at its offset + i * its row stride + j * its column stride.

// C = alpha A B + beta C, with a tile of 4 x 4 for each thread. A tile's columns are far apart, so that
// neighbouring threads read neighbouring elements.
KERNEL multiply(long batch, int m, int n, int k, Real alpha, Real beta,
                GLOBAL const Real* a, long a_offset, long a_row, long a_column, long a_batch,
                GLOBAL const Real* b, long b_offset, long b_row, long b_column, long b_batch,
                GLOBAL Real* c, long c_offset, long c_row, long c_column, long c_batch) {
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
    Real sums[4][4] = {{0}};
    for (long inner = 0; inner < k; ++inner) {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
#pragma unroll
            for (int j = 0; j < 4; ++j) {
                sums[i][j] += a[rows[i] + inner * a_column] * b[columns[j] + inner * b_row];
            }
        }
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
#pragma unroll
        for (int j = 0; j < 4; ++j) {
            if (top + i < m && left + j * across < n) {
                const long at = c_offset + member * c_batch + (top + i) * c_row + (left + j * across) * c_column;
                c[at] = alpha * sums[i][j] + (beta == 0 ? 0 : beta * c[at]);
            }
        }
    }
}

// X = L^-1 X by forward substitution, with a column of X for each thread. L is column-major.
KERNEL substitute(int order, int columns, int unit_diagonal, GLOBAL const Real* l, long l_offset, long l_column,
                  GLOBAL Real* x, long x_offset, long x_row, long x_column) {
    const long column = get_global_id(0);
    if (column >= columns) {
        return;
    }
    l += l_offset;
    x += x_offset + column * x_column;
    for (int row = 0; row < order; ++row) {
        Real value = x[row * x_row];
        for (int inner = 0; inner < row; ++inner) {
            value -= l[row + inner * l_column] * x[inner * x_row];
        }
        x[row * x_row] = unit_diagonal ? value : value / l[row + row * l_column];
    }
}

// Cholesky of the diagonal block from `first` up to `last` of a column-major matrix of `order`, on one thread.
KERNEL cholesky_block(int order, int first, int last, GLOBAL Real* a, long offset, long stride,
                      GLOBAL int* record, long record_offset) {
    if (get_global_id(0) != 0) {
        return;
    }
    a += offset;
    int failed = first == 0 ? 0 : record[record_offset + order];
    for (int column = first; column < last; ++column) {
        for (int row = column; row < last; ++row) {
            Real value = a[row + column * stride];
            for (int inner = first; inner < column; ++inner) {
                value -= a[row + inner * stride] * a[column + inner * stride];
            }
            if (row == column && !(value > 0) && failed == 0) {
                failed = column + 1;
            }
            a[row + column * stride] = row == column ? sqrt(value) : value / a[column + column * stride];
        }
    }
    record[record_offset + order] = failed;
}

// LU with partial pivoting of the columns from `first` up to `last` of a column-major panel, in one group.
// Rows are swapped across the whole panel.
KERNEL lu_strip(int rows, int columns, int first, int last, GLOBAL Real* a, long offset, long stride,
                GLOBAL int* record, long record_offset) {
    LOCAL Real largest[GROUP_SIZE];
    LOCAL int found[GROUP_SIZE];
    const int thread = THREAD;
    for (int column = first; column < last; ++column) {
        const long top = offset + column * stride;
        Real size = -1;
        int best = column;
        for (int row = column + thread; row < rows; row += GROUP_SIZE) {
            if (fabs(a[top + row]) > size) {
                size = fabs(a[top + row]);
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
            const Real value = a[offset + other * stride + column];
            a[offset + other * stride + column] = a[offset + other * stride + found[0]];
            a[offset + other * stride + found[0]] = value;
        }
        BARRIER;
        for (int row = column + 1 + thread; row < rows; row += GROUP_SIZE) {
            const Real factor = a[top + column] == 0 ? 0 : a[top + row] / a[top + column];
            a[top + row] = factor;
            for (int other = column + 1; other < last; ++other) {
                a[offset + other * stride + row] -= factor * a[offset + other * stride + column];
            }
        }
        BARRIER;
    }
}
