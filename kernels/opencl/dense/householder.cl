// QR of a column-major panel, one column at a time.

// Makes the reflector that clears `column` below the diagonal, in one group, as LAPACK's larfg does.
KERNEL make_reflector(int rows, int column, GLOBAL Element* a, long offset, long stride, GLOBAL Element* taus,
                      long tau_offset) {
    LOCAL Real norms[GROUP_SIZE];
    LOCAL Element divisor[1];
    const int thread = THREAD;
    const long top = offset + column * stride;
    Real norm = 0;
    for (int row = column + 1 + thread; row < rows; row += GROUP_SIZE) {
        norm = hypot(norm, hypot(real_part(a[top + row]), imaginary_part(a[top + row])));
    }
    norms[thread] = norm;
    BARRIER;
    if (thread == 0) {
        const Element first = a[top + column];
        Real rest = fabs(imaginary_part(first));
        for (int other = 0; other < GROUP_SIZE; ++other) {
            rest = hypot(rest, norms[other]);
        }
        const Real beta = -copysign(hypot(real_part(first), rest), real_part(first));
        taus[tau_offset + column] = rest == 0 ? from_real(0) : (from_real(beta) - first) / beta;
        divisor[0] = rest == 0 ? from_real(1) : first - from_real(beta);
        a[top + column] = rest == 0 ? first : from_real(beta);
    }
    BARRIER;
    for (int row = column + 1 + thread; row < rows; row += GROUP_SIZE) {
        a[top + row] = over(a[top + row], divisor[0]);
    }
}

// Applies its conjugate transpose to one later column for each group.
KERNEL apply_reflector(int rows, int column, GLOBAL Element* a, long offset, long stride,
                       GLOBAL const Element* taus, long tau_offset) {
    LOCAL Element sums[GROUP_SIZE];
    const int thread = THREAD;
    const long vector = offset + column * stride;
    const long target = vector + (GROUP + 1L) * stride;
    Element sum = from_real(0);
    for (int row = column + 1 + thread; row < rows; row += GROUP_SIZE) {
        sum += times(conjugate_if(1, a[vector + row]), a[target + row]);
    }
    sums[thread] = sum;
    BARRIER;
    if (thread == 0) {
        Element all = a[target + column];
        for (int other = 0; other < GROUP_SIZE; ++other) {
            all += sums[other];
        }
        sums[0] = times(conjugate_if(1, taus[tau_offset + column]), all);
        a[target + column] -= sums[0];
    }
    BARRIER;
    for (int row = column + 1 + thread; row < rows; row += GROUP_SIZE) {
        a[target + row] -= times(a[vector + row], sums[0]);
    }
}
