#include "compiler/printer/printer.h"

#include "compiler/printer/foresight.h"
#include "compiler/printer/outline.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <list>
#include <memory>

#include <spirv_hlsl.hpp>
#include <spirv_msl.hpp>
#include <spirv_parser.hpp>

using namespace spirv_cross;

struct ParsedModule {
    ParsedIR ir; /* an outline */
    Foresight foresight;
    std::vector<BlockCode> code;
};

struct Printer {
    std::unique_ptr<CompilerGLSL> compiler;
    std::string text;
};

struct PrintShop {
    std::list<ParsedModule> modules;
    std::list<Printer> printers;
    std::string error;
};

namespace
{

/* The fewest digits that give the same float, also to a compiler that reads them as a double
 * first. Empty when there are none. SPIRV-Cross itself would print 32. */
std::string float_literal(float value, bool suffix)
{
    constexpr size_t ALWAYS_SAFE = 6; /* characters: rounding twice moves no such number */
    char text[32] = {0};
    std::string literal(text, std::to_chars(text, text + sizeof text - 1, value).ptr);
    if (!std::isfinite(value) ||
        (literal.size() > ALWAYS_SAFE && float(std::strtod(text, nullptr)) != value))
        return "";
    if (literal.find_first_of(".e") == std::string::npos)
        literal += ".0";
    return suffix ? literal + 'f' : literal;
}

template <typename Base> class Quick : public Base
{
  public:
    Quick(ParsedIR &&parsed, const ParsedModule &module)
        : Base(std::move(parsed)), whole(&module.code)
    {
        const Foresight &foresight = module.foresight;
        make_room();
        this->options.emit_line_directives = true; /* only a debug module has lines */
        this->forced_temporaries.insert(foresight.temporaries.begin(), foresight.temporaries.end());
        this->block_composite_insert_overwrite.insert(foresight.read_after_insert.begin(),
                                                      foresight.read_after_insert.end());
    }

    std::string compile() override
    {
        std::string text = Base::compile();
        if (whole)
            throw CompilerError("this version of SPIRV-Cross printed the code's outline");
        return text;
    }

  protected:
    /* It comes after all analysis, and before the entry point's code. */
    void emit_entry_point_declarations() override
    {
        if (whole)
            restore_from_outline(this->ir, *whole);
        whole = nullptr;
        Base::emit_entry_point_declarations();
    }

    std::string constant_expression_vector(const SPIRConstant &constant, uint32_t column) override
    {
        const auto &type = this->template get<SPIRType>(constant.constant_type);
        std::string text;
        if (type.basetype == SPIRType::Float && type.columns == 1)
            text = floats(constant, type);
        return text.empty() ? Base::constant_expression_vector(constant, column) : text;
    }

  private:
    const std::vector<BlockCode> *whole; /* NULL once it is restored */

    /* With a bucket for each id, these tables never grow and no two ids collide. */
    void make_room()
    {
        constexpr size_t SPARE = 64;
        size_t ids = this->ir.ids.size() + SPARE;
        this->ir.meta.rehash(ids);
        this->expression_usage_counts.rehash(ids);
        for (auto *set : {&this->forced_temporaries, &this->forwarded_temporaries,
                          &this->suppressed_usage_tracking})
            set->rehash(ids);
        this->resource_names.rehash(SPARE);
        this->local_variable_names.rehash(SPARE);
    }

    /* Empty for a constant that is not plain numbers. */
    std::string floats(const SPIRConstant &constant, const SPIRType &type)
    {
        uint32_t count = constant.vector_size();
        bool splat = this->backend.use_constructor_splatting || this->backend.can_swizzle_scalar;
        for (uint32_t i = 0; i < count; i++) {
            if (constant.specialization_constant_id(0, i))
                return "";
            splat = splat && constant.scalar(0, i) == constant.scalar(0, 0);
        }
        std::string text;
        for (uint32_t i = 0; i < (splat ? 1 : count); i++) {
            std::string literal =
                float_literal(constant.scalar_f32(0, i), this->backend.float_literal_suffix);
            if (literal.empty())
                return "";
            text += i ? ", " + literal : literal;
        }
        if (count == 1)
            return text;
        if (splat && this->backend.can_swizzle_scalar)
            return this->remap_swizzle(type, 1, text);
        return this->CompilerGLSL::type_to_glsl_constructor(type) + '(' + text + ')';
    }
};

/* In ESSL an expression has the precision of its operands. SPIRV-Cross would copy those that have
 * another than the instruction, but overlooks some, and puts others' copies out of scope. So the
 * module comes with a conversion wherever one is needed, and each becomes a call. */
class QuickGlsl : public Quick<CompilerGLSL>
{
  public:
    using Quick::Quick;

  protected:
    void emit_header() override
    {
        if (backend.requires_relaxed_precision_analysis && has_relaxation())
            backend.requires_relaxed_precision_analysis = false;
        CompilerGLSL::emit_header();
    }

    void emit_instruction(const Instruction &instruction) override
    {
        const uint32_t *words = stream(instruction);
        /* Mesa 22 gives the wrong component for `block.member.zw[i]`. */
        if (instruction.op == spv::OpVectorExtractDynamic && expression_is_forwarded(words[2]) &&
            !forced_temporaries.count(words[2]))
            force_temporary_and_recompile(words[2]);
        if (instruction.op == spv::OpFConvert &&
            get<SPIRType>(words[0]).width == expression_type(words[2]).width)
            emit_unary_func_op(
                words[0], words[1], words[2],
                has_decoration(words[1], spv::DecorationRelaxedPrecision) ? "mg_half" : "mg_full");
        else
            CompilerGLSL::emit_instruction(instruction);
    }

  private:
    bool has_relaxation() const
    {
        return std::any_of(ir.meta.begin(), ir.meta.end(), [](const auto &meta) {
            return meta.second.decoration.decoration_flags.get(spv::DecorationRelaxedPrecision);
        });
    }
};

/* A directive counts as a statement, which would turn `for (; test; step)` into `for (;;)`. */
void drop_lines_of_loop_tests(ParsedIR &ir)
{
    auto is_line = [](const Instruction &instruction) { return instruction.op == spv::OpLine; };
    for (ID id : ir.ids_for_type[TypeBlock]) {
        auto &block = ir.ids[id].get<SPIRBlock>();
        if (block.merge == SPIRBlock::MergeLoop)
            block.ops.erase(std::remove_if(block.ops.begin(), block.ops.end(), is_line),
                            block.ops.end());
    }
}

CompilerGLSL *create_glsl(ParsedIR &&ir, const ParsedModule &module, PrintSettings settings)
{
    auto *compiler = new QuickGlsl(std::move(ir), module);
    CompilerGLSL::Options options = compiler->get_common_options();
    options.version = settings.version;
    options.es = settings.language == PRINT_ESSL;
    options.fragment.default_float_precision = CompilerGLSL::Options::Highp;
    options.fragment.default_int_precision = CompilerGLSL::Options::Highp;
    options.enable_420pack_extension = false;
    options.vertex.support_nonzero_base_instance = false;
    compiler->set_common_options(options);
    return compiler;
}

CompilerGLSL *create_hlsl(ParsedIR &&ir, const ParsedModule &module, PrintSettings settings)
{
    auto *compiler = new Quick<CompilerHLSL>(std::move(ir), module);
    CompilerHLSL::Options options = compiler->get_hlsl_options();
    options.shader_model = settings.version;
    options.nonwritable_uav_texture_as_srv = true;
    options.point_size_compat = true;
    compiler->set_hlsl_options(options);
    return compiler;
}

CompilerGLSL *create_msl(ParsedIR &&ir, const ParsedModule &module, PrintSettings settings)
{
    auto *compiler = new Quick<CompilerMSL>(std::move(ir), module);
    CompilerMSL::Options options = compiler->get_msl_options();
    options.msl_version = settings.version;
    options.platform = settings.ios ? CompilerMSL::Options::iOS : CompilerMSL::Options::macOS;
    options.enable_decoration_binding = true;
    compiler->set_msl_options(options);
    return compiler;
}

template <typename Work> auto guarded(PrintShop *shop, Work work) -> decltype(work())
{
    try {
        return work();
    } catch (const std::exception &failure) {
        shop->error = failure.what();
        return nullptr;
    }
}

} // namespace

PrintShop *print_shop_open(void)
{
    return new PrintShop;
}

void print_shop_close(PrintShop *shop)
{
    delete shop;
}

const char *print_shop_error(const PrintShop *shop)
{
    return shop->error.c_str();
}

ParsedModule *printer_parse(PrintShop *shop, const uint32_t *words, size_t count)
{
    return guarded(shop, [&] {
        Parser parser(words, count);
        parser.parse();
        drop_lines_of_loop_tests(parser.get_parsed_ir());
        Foresight foresight = foresee(parser.get_parsed_ir());
        std::vector<BlockCode> code = reduce_to_outline(parser.get_parsed_ir());
        shop->modules.push_back(
            {std::move(parser.get_parsed_ir()), std::move(foresight), std::move(code)});
        return &shop->modules.back();
    });
}

Printer *printer_create(PrintShop *shop, ParsedModule *module, bool last, PrintSettings settings)
{
    return guarded(shop, [&] {
        auto *create = settings.language == PRINT_HLSL  ? create_hlsl
                       : settings.language == PRINT_MSL ? create_msl
                                                        : create_glsl;
        Printer &printer = shop->printers.emplace_back();
        printer.compiler.reset(
            create(last ? std::move(module->ir) : ParsedIR(module->ir), *module, settings));
        return &printer;
    });
}

const char *printer_name(const Printer *printer, uint32_t id)
{
    return printer->compiler->get_name(id).c_str();
}

void printer_set_name(Printer *printer, uint32_t id, const char *name)
{
    printer->compiler->set_name(id, name);
}

void printer_decorate(Printer *printer, uint32_t id, uint32_t decoration, uint32_t value)
{
    printer->compiler->set_decoration(id, spv::Decoration(decoration), value);
}

void printer_undecorate(Printer *printer, uint32_t id, uint32_t decoration)
{
    printer->compiler->unset_decoration(id, spv::Decoration(decoration));
}

void printer_set_semantic(Printer *printer, uint32_t location, const char *semantic)
{
    static_cast<CompilerHLSL &>(*printer->compiler)
        .add_vertex_attribute_remap({location, semantic});
}

const char *printer_print(PrintShop *shop, Printer *printer)
{
    return guarded(shop, [&] {
        printer->text = printer->compiler->compile();
        printer->compiler.reset(); /* so that the next target finds its memory in the cache */
        return printer->text.c_str();
    });
}
