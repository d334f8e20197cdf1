#pragma once

#include "engine/library/preload/signatures.hpp"
#include "kernels/api/scalar.hpp"

#include <bit>
#include <cstdarg>
#include <cstring>
#include <utility>

/// A call's arguments, whatever its routine. Linux passes floating-point numbers in registers of their own,
/// and everything else in whole words, for variadic functions as for others. So one signature can receive
/// every call, and make it again.
namespace splitpoint::offload {

using Word = std::intptr_t;

static_assert(std::endian::native == std::endian::little, "a 64-bit integer must read as a 32-bit one");

/// The registers in which a function returns. BLAS needs none, but another function of the same name may.
struct Result {
    Word word;
    double real;
};

/// One exported name.
struct Entry {
    bool is_cblas = false;
    bool is_wide = false;  ///< Its integers have 64 bits.
    bool is_plain = false; ///< Such as `dgemm`, which a program may use for something else.
    std::uint8_t row = 0;
    std::uint8_t type = 0;
    std::uint16_t serial = 0;

    const Routine& routine() const { return routines[row]; }
    Precision precision() const { return routine_types[type]; }
};

inline constexpr Word cblas_row_major = 101;
inline constexpr Word cblas_column_major = 102;

class Arguments {
public:
    using Reals = std::array<double, 8>;

    /// Takes as many words as the routine has; of an unknown function, as many as any is likely to have.
    Arguments(Entry called, const Reals& reals, Word first, std::va_list& rest, bool is_unknown)
        : entry(called), signature(signatures[called.row][2 * called.is_cblas + called.type / 2]),
          reals_(reals), is_short_(!is_unknown && signature.words <= (called.is_cblas ? 14 : 13)) {
        const std::size_t count = is_unknown ? most_words : signature.words;
        // Fortran expects the length of each character argument behind the others.
        const auto take = [&](std::size_t place) { words_[place] = place < count ? va_arg(rest, Word) : 1; };
        words_[0] = first;
#pragma GCC unroll 16
        for (std::size_t place = 1; place < few_words; ++place) {
            take(place);
        }
        for (std::size_t place = few_words; !is_short_ && place < most_words; ++place) {
            take(place);
        }
    }

    /// Integers go on in 64 bits, whatever the program gave: some libraries take those under the plain names.
    Result pass_to(void* routine) const {
        return is_short_ ? call(routine, std::make_index_sequence<few_words>())
                         : call(routine, std::make_index_sequence<most_words>());
    }

    Word layout() const {
        return entry.is_cblas ? static_cast<int>(words_[0]) : cblas_column_major;
    }

    std::byte* pointer(int position) const {
        return std::bit_cast<std::byte*>(words_[signature.places[position]]);
    }

    std::int64_t integer(int position) const {
        const void* at = entry.is_cblas ? static_cast<const void*>(&words_[signature.places[position]])
                                        : pointer(position);
        return entry.is_wide ? load<std::int64_t>(at) : load<std::int32_t>(at);
    }

    /// Fortran's capital, also for CBLAS's constants. 0 for a constant that is none of those.
    char letter(int position) const {
        if (!entry.is_cblas) {
            return static_cast<char>(load<char>(pointer(position)) & ~0x20);
        }
        static constexpr std::array<std::string_view, 4> by_tens{"NTC", "UL", "NU",
                                                                 "LR"}; // From 111, 121, 131 and 141.
        const auto constant = static_cast<unsigned>(words_[signature.places[position]]) - 111;
        return constant < 40 && constant % 10 < by_tens[constant / 10].size()
                   ? by_tens[constant / 10][constant % 10]
                   : '\0';
    }

    std::int8_t position(Name name) const {
        return signature.named[name.index];
    }
    bool has(Name name) const {
        return position(name) != absent;
    }

    /// By name. These three give 0 for an argument that the routine lacks.
    std::byte* pointer(Name name) const {
        return has(name) ? pointer(position(name)) : nullptr;
    }
    std::int64_t integer(Name name) const {
        return has(name) ? integer(position(name)) : 0;
    }
    char letter(Name name) const {
        return has(name) ? letter(position(name)) : '\0';
    }

    /// A real number of the routine's precision, or one part of a complex one.
    double real(Name name, std::size_t part = 0) const {
        const std::int8_t place = signature.places[position(name)];
        const std::byte* at =
            place < 0 ? reinterpret_cast<const std::byte*>(&reals_[-place - 1]) : pointer(name);
        return real_precision(entry.precision()) == Precision::f64 ? load<double>(at + 8 * part)
                                                                   : load<float>(at + 4 * part);
    }

    /// Alpha or beta.
    kernels::Scalar factor(Name name) const {
        return {real(name), signature.has_real_factors ? 0 : real(name, 1)};
    }

    /// Of a Fortran routine. It does nothing for an absent argument.
    void replace(int position, const std::int64_t* integer) {
        if (position != absent) {
            words_[signature.places[position]] = std::bit_cast<Word>(integer);
        }
    }

    Entry entry;
    const Signature& signature;

private:
    static constexpr std::size_t few_words = 16; ///< Enough for level 3, whose calls may be brief.
    static constexpr std::size_t most_words = Signature::most_arguments + 4;

    template <class T>
    static T load(const void* at) {
        T value;
        std::memcpy(&value, at, sizeof value);
        return value;
    }

    template <std::size_t... place>
    Result call(void* routine, std::index_sequence<place...> /*places*/) const {
        using Function = Result(double, double, double, double, double, double, double, double, Word, ...);
        return reinterpret_cast<Function*>(routine)(reals_[0], reals_[1], reals_[2], reals_[3], reals_[4],
                                                    reals_[5], reals_[6], reals_[7], words_[place]...);
    }

    Reals reals_;
    std::array<Word, most_words> words_;
    bool is_short_;
};

} // namespace splitpoint::offload
