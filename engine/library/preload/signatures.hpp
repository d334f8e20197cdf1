#pragma once

#include "engine/core/protocol/routines.hpp"

#include <utility>

/// Where each routine of the table has its arguments. All of it is worked out by the compiler.
namespace splitpoint::offload {

inline constexpr std::int8_t absent = -1;

consteval std::uint8_t row_of(std::string_view name) {
    return static_cast<std::uint8_t>(find_routine(name) - routines.data());
}

/// Calls `visit(name, position)` for each argument of the real or the complex form.
constexpr void for_each_word(std::string_view words, bool complex, const auto& visit) {
    for (std::int8_t position = 0; !words.empty();) {
        const std::size_t end = std::min(words.find(' '), words.size());
        std::string_view word = words.substr(0, end);
        words.remove_prefix(std::min(end + 1, words.size()));
        if (!word.starts_with(complex ? '-' : '+')) {
            word.remove_prefix(word.find_first_not_of("+-"));
            visit(word, position++);
        }
    }
}

/// The arguments that adapters read. The words of one text are what different routines call the same thing.
inline constexpr auto argument_names = std::to_array<std::string_view>({"side",
                                                                        "uplo",
                                                                        "transa trans",
                                                                        "transb",
                                                                        "diag",
                                                                        "jobz jobu",
                                                                        "jobvt",
                                                                        "range",
                                                                        "alpha real_alpha",
                                                                        "beta real_beta",
                                                                        "a",
                                                                        "lda",
                                                                        "b",
                                                                        "ldb",
                                                                        "c u z",
                                                                        "ldc ldu ldz",
                                                                        "vt",
                                                                        "ldvt",
                                                                        "ipiv",
                                                                        "values tau w s",
                                                                        "vl",
                                                                        "vu",
                                                                        "il",
                                                                        "iu",
                                                                        "m",
                                                                        "isuppz",
                                                                        "work",
                                                                        "lwork",
                                                                        "rwork",
                                                                        "lrwork",
                                                                        "iwork",
                                                                        "liwork",
                                                                        "info"});

/// Beyond the list for a word that it lacks.
constexpr std::size_t index_of_name(std::string_view wanted) {
    std::size_t found = argument_names.size();
    for (std::size_t index = 0; index < argument_names.size(); ++index) {
        for_each_word(argument_names[index], false, [&](std::string_view word, std::int8_t /*position*/) {
            found = word == wanted ? index : found;
        });
    }
    return found;
}

/// One of those. A misspelt one does not compile.
struct Name {
    consteval Name(const char* word) : index(index_of_name(word)) {
        static_cast<void>(argument_names.at(index));
    }

    std::size_t index;
};

/// One form of a routine. A position counts in the arguments as the table lists them.
struct Signature {
    static constexpr std::size_t most_arguments = 24;

    std::int8_t words = 0; ///< How many integers and pointers are passed.
    /// By position: which of those it is. A real number that CBLAS passes by value has -1 or -2.
    std::array<std::int8_t, most_arguments> places{};
    std::array<std::int8_t, 3> sides{absent, absent, absent};
    std::int8_t side = absent; ///< The letter that says which of the first two sides is also the third.
    std::array<std::int8_t, 3> workspaces{absent, absent, absent}; ///< A length of -1 only asks for one.
    std::array<std::int8_t, 2> jobs{absent, absent};               ///< N for no vectors.
    /// By the index of a Name, for a routine that is taken.
    std::array<std::int8_t, argument_names.size()> named{};
    bool has_real_factors = false; ///< Alpha and beta are real, whatever the routine's type.
};

constexpr Signature signature_of(const Routine& routine, bool complex, bool cblas) {
    Signature signature{.words = static_cast<std::int8_t>(cblas ? 1 : 0)}; // CBLAS begins with the layout.
    signature.named.fill(absent);
    std::int8_t reals = 0;
    std::size_t workspaces = 0;
    std::size_t jobs = 0;
    for_each_word(routine.arguments, complex, [&](std::string_view name, std::int8_t position) {
        const bool is_real = name.starts_with("real_") || (!complex && (name == "alpha" || name == "beta"));
        signature.places.at(position) = cblas && is_real ? --reals : signature.words++;
        signature.has_real_factors = signature.has_real_factors || is_real;
        if (const std::size_t index = routine.is_taken() ? index_of_name(name) : argument_names.size();
            index < argument_names.size()) {
            signature.named.at(index) = position;
        }
        if (name.starts_with('l') && name.ends_with("work")) {
            signature.workspaces.at(workspaces++) = position;
        } else if ((name.starts_with("job") && name != "job") || name == "compz") {
            signature.jobs.at(jobs++) = position;
        }
        for_each_word(routine.sides, complex, [&](std::string_view side, std::int8_t dimension) {
            if (side == name) {
                (name == "side" ? signature.side : signature.sides.at(dimension)) = position;
            }
        });
    });
    return signature;
}

/// By 2 x cblas + complex. Each row is a constant of its own, as compilers limit the work for one.
template <std::size_t row>
inline constexpr std::array row_signatures{
    signature_of(routines[row], false, false), signature_of(routines[row], true, false),
    signature_of(routines[row], false, true), signature_of(routines[row], true, true)};

template <std::size_t... row>
constexpr auto all_signatures(std::index_sequence<row...> /*rows*/) {
    return std::array{row_signatures<row>...};
}

inline constexpr auto signatures = all_signatures(std::make_index_sequence<routines.size()>());

} // namespace splitpoint::offload
