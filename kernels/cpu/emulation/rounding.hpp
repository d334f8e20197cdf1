#pragma once

namespace splitpoint::kernels::cpu::emulation {

/// Adding it to a smaller number rounds that to a whole one, which the sum's lowest bits then hold. Unlike a
/// conversion, every instruction set has a vector form of this.
template <class T>
inline constexpr T rounder = sizeof(T) == sizeof(double) ? T{0x1.8p52} : T{0x1.8p23};

template <class T>
constexpr T nearest(T value) {
    return (value + rounder<T>)-rounder<T>;
}

} // namespace splitpoint::kernels::cpu::emulation
