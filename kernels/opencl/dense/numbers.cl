// Arithmetic on an Element, which is a Real or, with PARTS of 2, a pair of them.

#if PARTS == 2
Element from_real(Real x) { return (Element)(x, 0); }
Real real_part(Element x) { return x.x; }
Real imaginary_part(Element x) { return x.y; }
Element conjugate_if(int wanted, Element x) { return (Element)(x.x, wanted ? -x.y : x.y); }
Element times(Element x, Element y) { return (Element)(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x); }
// Scaled, so that the divisor's square neither overflows nor vanishes.
Element over(Element x, Element y) {
    const Real scale = fabs(y.x) + fabs(y.y);
    y /= scale;
    return times(x / scale, conjugate_if(1, y)) / (y.x * y.x + y.y * y.y);
}
#else
Element from_real(Real x) { return x; }
Real real_part(Element x) { return x; }
Real imaginary_part(Element x) { return 0; }
Element conjugate_if(int wanted, Element x) { return x; }
Element times(Element x, Element y) { return x * y; }
Element over(Element x, Element y) { return x / y; }
#endif

// What LAPACK chooses pivots by.
Real size_of(Element x) { return fabs(real_part(x)) + fabs(imaginary_part(x)); }

