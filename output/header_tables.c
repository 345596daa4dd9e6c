#include "output/header_tables.h"

#include "base/source.h"
#include "interface/target_view.h"

void header_put_table_types(Buf *out, const Targets *targets)
{
    buf_add_text(out, "\nenum {");
    VEC_EACH (target, *targets) {
        buf_add_text(out, " MATGEN_TARGET_");
        for (const char *c = (*target)->name; *c; c++)
            buf_add(out, char_is_word(*c) ? c : "_", 1);
        buf_add_text(out, ",");
    }
    buf_add_text(out, " MATGEN_TARGET_COUNT };\n");
    buf_add_text(out, source_embedded(out->arena, "output/assets/table_types.h.in")->text.ptr);
}

/* A name is an identifier, unless a kept material's JSON was edited. */
static void put_text(Buf *out, const char *text)
{
    buf_format(out, "\"%s\", ", text && text_is_identifier(text) ? text : "");
}

static void put_binding(Buf *out, const ReflectedBinding *binding, const Targets *targets)
{
    buf_format(out, "    {\"%.*s\", ", STR_ARG(choice_at(BINDING_KINDS, (int)binding->kind)));
    put_text(out, binding->name);
    put_text(out, binding->type);
    put_text(out, binding->sampler);
    put_text(out, binding->semantic);
    buf_format(out, "%u, %u, %u, %d, {", binding->slot, binding->sampler_slot,
               binding->semantic_index, binding->write_only);
    VEC_EACH (target, *targets) {
        const TargetSlot *on = &binding->on[target_index(*target)];
        bool sets = (*target)->can.descriptor_sets || (*target)->can.register_spaces;
        buf_add_text(out, target == targets->items ? "{" : ", {");
        put_text(out, binding->shader_name ? binding->shader_name : on->name);
        buf_format(out, "%d, %d, %u}", sets ? on->space : 0, on->slot, on->size);
    }
    buf_add_text(out, "}},\n");
}

/* A pack counts only the modules of its own target. */
static void put_first_specialised(Buf *out, const MaterialReflection *material,
                                  const Targets *targets, const char *suffix)
{
    VEC_EACH (module, material->modules) {
        VEC_EACH (target, *targets) {
            if (module_serves(module, *target) &&
                !module_serves(material->modules.items, *target)) {
                buf_format(out,
                           "/* Module 0 of the packs that `post` has specialised. */\n#define "
                           "MATGEN_FIRST_SPECIALISED_%s %td\n",
                           suffix, module - material->modules.items);
                return;
            }
        }
    }
}

void header_put_tables(Buf *out, const MaterialReflection *material, const Targets *targets,
                       const char *suffix)
{
    buf_format(out, "\nstatic const MatgenBinding MatgenBindings_%s[] = {\n", suffix);
    VEC_EACH (binding, material->bindings)
        put_binding(out, binding, targets);
    buf_format(out, "    {NULL, NULL, NULL, NULL, NULL, 0, 0, 0, 0, {");
    for (size_t i = 0; i < targets->count; i++)
        buf_add_text(out, i ? ", {NULL, 0, 0, 0}" : "{NULL, 0, 0, 0}");
    buf_format(out, "}}\n};\nstatic const uint16_t MatgenBindingIndices_%s[] = {\n", suffix);
    VEC_EACH (module, material->modules) {
        buf_add_text(out, "   ");
        VEC_EACH (index, module->bindings)
            buf_format(out, " %u,", *index);
        buf_add_text(out, "\n");
    }
    buf_format(out, "    0\n};\nstatic const MatgenModule MatgenModules_%s[] = {\n", suffix);
    size_t first = 0;
    VEC_EACH (module, material->modules) {
        unsigned counts[KIND_COUNT];
        reflected_counts(material, module, counts);
        buf_format(out, "    {\"%s\", ", stage_name(module->stage));
        for (int kind = 0; kind < KIND_COUNT; kind++)
            buf_format(out, "%u, ", counts[kind]);
        buf_format(out, "%zu, MatgenBindingIndices_%s + %zu, {%u, %u, %u}},\n",
                   module->bindings.count, suffix, first, module->group_size[0],
                   module->group_size[1], module->group_size[2]);
        first += module->bindings.count;
    }
    buf_add_text(out, "};\n");
    put_first_specialised(out, material, targets, suffix);
}
