// Forward shading with any number of point lights. The view is cut into tiles on the screen and
// slices in depth, and each of these clusters lists the lights that reach it. lights.py fills them.

struct PointLight {
    float3 position;
    float range;
    float4 color;
};

StructuredBuffer<PointLight> _PointLights;
StructuredBuffer<uint2> _Clusters; // where its list starts in _ClusterLights, and the length
StructuredBuffer<uint> _ClusterLights;
uint3 _ClusterCounts;
float2 _ClusterDepths; // of the first slice's start and the last one's end; they grow by one factor

uint2 cluster_of_pixel()
{
    float slice = log(mg_depth / _ClusterDepths.x) / log(_ClusterDepths.y / _ClusterDepths.x);
    uint3 cell = min(uint3(saturate(float3(mg_screen_uv(), slice)) * _ClusterCounts), _ClusterCounts - 1);
    return _Clusters[(cell.z * _ClusterCounts.y + cell.y) * _ClusterCounts.x + cell.x];
}

void mg_fragment()
{
    mg_evaluate_surface();
    float4 color = mg_shade_indirect(mg_pass_light(), 1.0);
#ifndef MG_UNLIT
    uint2 list = cluster_of_pixel();
    for (uint i = list.x; i < list.x + list.y; i++) {
        PointLight light = _PointLights[_ClusterLights[i]];
        float4 falloff = float4(1.0 / (light.range * light.range), 0.0, 1.0, 0.0);
        color.rgb += mg_shade_light(mg_light(float4(light.position, 1.0), light.color, falloff, 0.0)).rgb;
    }
#endif
    color.rgb += mg_surface.Emission;
    mg_target0 = mg_finish_color(color, mg_FogColor.rgb);
}
