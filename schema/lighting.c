#include "schema/lighting.h"

const LightingModel LIGHTING_MODELS[] = {
    {"Standard", "SurfaceOutputStandard", .physical = true, .lit = true, .deferred = true},
    {"StandardSpecular", "SurfaceOutputStandardSpecular", .physical = true, .lit = true,
     .deferred = true},
    {"Lambert", "SurfaceOutput", .lit = true, .deferred = true, .prepass = true},
    {"BlinnPhong", "SurfaceOutput", .lit = true, .deferred = true, .prepass = true},
    {"Lit", "SurfaceOutputStandard", .physical = true, .lit = true, .deferred = true},
    {"MetallicBlinnPhong", "SurfaceOutputStandard", .lit = true},
    {"Gltf", "SurfaceOutputGltf", .lit = true, .yields = true},
    {"Unlit", NULL, .lit = false},
    {0},
};

const LightingModel *lighting_find(const char *name)
{
    for (const LightingModel *model = LIGHTING_MODELS; model->name; model++)
        if (text_equal_fold(model->name, name))
            return model;
    return NULL;
}
