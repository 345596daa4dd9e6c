/* SPIRV-Cross prints each value inside the expression that reads it. When it meets a value that
 * needs a variable instead, it notes that and prints the whole shader again, two or three times in
 * all. This finds those values beforehand. It is only a hint: a value that it misses costs another
 * pass, and one too many costs a variable. C++ only. */
#ifndef MATGEN_COMPILER_PRINTER_FORESIGHT_H
#define MATGEN_COMPILER_PRINTER_FORESIGHT_H

#include <spirv_cross_parsed_ir.hpp>
#include <vector>

struct Foresight {
    std::vector<uint32_t> temporaries;
    std::vector<uint32_t> read_after_insert; /* so OpCompositeInsert must work on a copy */
};

Foresight foresee(const spirv_cross::ParsedIR &ir);

#endif
