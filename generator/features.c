#include "generator/features.h"

/* A row without a qualifier is a semantic, with any index. */
static const struct {
    const char *word;
    unsigned qualifier;
    Feature feature;
    const char *result;
} NEEDS[] = {
    {"noperspective", IS_NOPERSPECTIVE, FEATURE_NOPERSPECTIVE, "this is corrected for perspective"},
    {"sample", IS_SAMPLE, FEATURE_SAMPLE_SHADING, "this is interpolated once for a pixel"},
    {"precise", IS_PRECISE, FEATURE_PRECISE, "the driver may reorder this arithmetic"},
    {"SV_SampleIndex", 0, FEATURE_SAMPLE_SHADING, "it is 0"},
    {"SV_Coverage", 0, FEATURE_SAMPLE_SHADING, "it reads as 1, and writing it does nothing"},
    {"SV_PrimitiveID", 0, FEATURE_PRIMITIVE_ID, "it is 0"},
    {"SV_ClipDistance", 0, FEATURE_CLIP_DISTANCE, "nothing is clipped"},
    {"SV_CullDistance", 0, FEATURE_CULL_DISTANCE, "nothing is culled"},
    {"PSIZE", 0, FEATURE_POINT_SIZE, "a point is one pixel"},
};

void features_check(const MaterialCode *code, Diags *diags, const Field *field)
{
    Str stem = field->semantic;
    while (stem.len && char_is_digit(stem.ptr[stem.len - 1]))
        stem.len--;
    for (size_t i = 0; i < COUNT_OF(NEEDS); i++) {
        bool wanted = NEEDS[i].qualifier
                          ? field->qualifiers & NEEDS[i].qualifier
                          : stem.len == strlen(NEEDS[i].word) &&
                                text_equal_fold(str_dup(code->arena, stem), NEEDS[i].word);
        VEC_EACH (target, code->generator->project->targets)
            if (wanted && !((*target)->can.features & NEEDS[i].feature))
                diag_warning(diags, field->pos, ID_UNSUPPORTED, "%s has no '%s', so there %s",
                             (*target)->name, NEEDS[i].word, NEEDS[i].result);
    }
}

static void check_locals(const MaterialCode *code, Diags *diags, const Stmt *stmt)
{
    for (; stmt; stmt = stmt->next) {
        if (stmt->variable)
            features_check(code, diags, &stmt->variable->self);
        check_locals(code, diags, stmt->body);
        check_locals(code, diags, stmt->otherwise);
    }
}

void features_check_symbol(const MaterialCode *code, Diags *diags, const Symbol *symbol)
{
    features_check(
        code, diags,
        &(Field){.pos = symbol->self.pos, .qualifiers = symbol->self.qualifiers & IS_PRECISE});
    check_locals(code, diags, symbol->body);
}
