// Morphing and then skinning, as glTF and Unity order them. docs/vertices.md has the data.

#ifdef MG_WITH_MORPHING
void mg_morph()
{
    int vertex = int(mg_vertex_id) - mg_MorphParams.z, width = max(mg_MorphParams.y, 1);
    int row = vertex / width, column = 3 * (vertex - row * width);
    for (int i = 0; i < mg_MorphParams.x; i++) {
        float4 target = mg_MorphWeights[i];
        float weight = target.x;
        if (mg_in_last_frame)
            weight = target.y;
        int y = int(target.z) + row;
        mg_position.xyz += weight * mg_MorphDeltas.Load(int3(column, y, 0)).xyz;
        mg_normal += weight * mg_MorphDeltas.Load(int3(column + 1, y, 0)).xyz;
        mg_tangent.xyz += weight * mg_MorphDeltas.Load(int3(column + 2, y, 0)).xyz;
    }
}
#endif

#ifdef MG_WITH_SKINNING
#define MG_BLEND_BONES(bones, first)                                 \
    (bones[first + int(mg_bone_indices.x)] * mg_bone_weights.x +     \
     bones[first + int(mg_bone_indices.y)] * mg_bone_weights.y +     \
     bones[first + int(mg_bone_indices.z)] * mg_bone_weights.z +     \
     bones[first + int(mg_bone_indices.w)] * mg_bone_weights.w)

void mg_skin()
{
    int2 first = mg_BoneParams.xy + mg_BoneParams.z * int(mg_instance);
    float4x4 blend = MG_BLEND_BONES(mg_Bones, first.x);
#ifdef MG_WITH_MOTION_VECTORS
    if (mg_in_last_frame)
        blend = MG_BLEND_BONES(mg_PreviousBones, first.y);
#endif
    // The cofactors turn a normal as the inverse transpose does, and exist at a scale of zero.
    float3 x = blend._m00_m10_m20, y = blend._m01_m11_m21, z = blend._m02_m12_m22;
    float mirror = dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0;
    float3 normal = cross(y, z) * mg_normal.x + cross(z, x) * mg_normal.y + cross(x, y) * mg_normal.z;
    mg_position.xyz = mul(blend, float4(mg_position.xyz, 1.0)).xyz;
    mg_normal = normal * mirror;
    mg_tangent = float4(x * mg_tangent.x + y * mg_tangent.y + z * mg_tangent.z, mg_tangent.w * mirror);
}
#endif

// Bones may also change units by a large factor, which the cofactors square.
float3 mg_unit(float3 v) { return v * rsqrt(max(dot(v, v), 1e-36)); }

void mg_deform()
{
    bool deformed = false;
#ifdef MG_WITH_MORPHING
    if (MORPHING_ON) {
        mg_morph();
        deformed = true;
    }
#endif
#ifdef MG_WITH_SKINNING
    if (SKINNING_ON) {
        mg_skin();
        deformed = true;
    }
#endif
    if (deformed) {
        mg_normal = mg_unit(mg_normal);
        mg_tangent.xyz = mg_unit(mg_tangent.xyz);
    }
}
