// Routine::reflectors, in the C of moves.cl, with one element of the squares for each thread. An element is
// `parts` numbers of the type Real.
//
// S needs 1 / tau on its diagonal, where V' V has 1 / tau + 1 / conj(tau). A reflector whose tau is 0 does
// nothing, so its vector becomes 0.
KERNEL unpack_reflectors(int order, int parts, GLOBAL const Real* a, long a_offset, long a_stride,
                         GLOBAL const Real* taus, long tau_offset, GLOBAL Real* c, long c_offset, long c_stride) {
    const long thread = (long)GROUP * GROUP_SIZE + THREAD;
    const long row = thread % order;
    const long column = thread / order;
    if (column >= order) {
        return;
    }
    const Real real = taus[(tau_offset + column) * parts];
    const Real imaginary = parts == 2 ? taus[(tau_offset + column) * parts + 1] : 0;
    const Real square = real * real + imaginary * imaginary;
    for (int part = 0; part < parts; ++part) {
        const Real one = part == 0 ? 1 : 0;
        const Real vector = row > column    ? a[(a_offset + column * a_stride + row) * parts + part]
                            : row == column ? one
                                            : 0;
        const Real diagonal = square == 0 ? one : -(part == 0 ? real : imaginary) / square;
        c[(c_offset + column * c_stride + row) * parts + part] = square == 0 ? 0 : vector;
        c[(c_offset + (order + column) * c_stride + row) * parts + part] = row == column ? diagonal : 0;
    }
}
