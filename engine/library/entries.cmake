# Writes entries.inc: a line for each name that the preloaded library exports, from the table of routines.

# A name's form, in which NAME stands for capitals; then whether it is CBLAS's, has 64-bit integers, and is so
# plain that a program may use it for something else.
set(spellings
    "name_ false false false"               # Debian, conda, MKL
    "name_64_ false true false"             # NumPy 1 wheels, Julia, MKL
    "scipy_name_ false false false"         # SciPy wheels
    "scipy_name_64_ false true false"       # NumPy 2 wheels
    "name false false true"                 # MKL
    "NAME false false true"
    "name_64 false true true"
    "NAME_64 false true true"
    "cblas_name true false false"           # The first four again, for C
    "cblas_name64_ true true false"
    "scipy_cblas_name true false false"
    "scipy_cblas_name64_ true true false"
    "cblas_name_64 true true false")        # MKL

set(table ${PROJECT_SOURCE_DIR}/engine/core/protocol/routines.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
set(row_pattern "(blas|lapack)\\([ \n]*\"([a-z0-9]*)\",[ \n]+\"([a-z0-9]+)\"")
file(READ ${table} text)
string(REGEX MATCHALL "${row_pattern}" rows "${text}")

set(entries "")
set(serial 0)
set(row_index 0)
set(letters s d c z)
foreach(row IN LISTS rows)
    string(REGEX MATCH "${row_pattern}" matched "${row}")
    set(family ${CMAKE_MATCH_1})
    set(stem_0 "${CMAKE_MATCH_2}")
    set(stem_1 "${CMAKE_MATCH_3}")
    foreach(type RANGE 3)
        math(EXPR is_complex "${type} / 2")
        if(stem_${is_complex} STREQUAL "")
            continue()
        endif()
        list(GET letters ${type} letter)
        set(lower ${letter}${stem_${is_complex}})
        string(TOUPPER ${lower} upper)
        foreach(spelling IN LISTS spellings)
            if(family STREQUAL "lapack" AND spelling MATCHES cblas)
                continue()
            endif()
            string(REPLACE " " ", " spelling "${spelling}")
            string(REPLACE name ${lower} spelling "${spelling}")
            string(REPLACE NAME ${upper} spelling "${spelling}")
            math(EXPR serial "${serial} + 1")
            string(APPEND entries "SPLITPOINT_ENTRY(${spelling}, ${row_index}, ${type}, ${serial})\n")
        endforeach()
    endforeach()
    math(EXPR row_index "${row_index} + 1")
endforeach()
string(APPEND entries "static_assert(routines.size() == ${row_index}, \"a row does not begin with its names\");\n")
file(CONFIGURE OUTPUT entries.inc CONTENT "@entries@" @ONLY)
