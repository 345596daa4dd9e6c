// This pass writes no colour, only depth and stencil.
float4 position_only_vertex(float4 vertex : POSITION) : SV_POSITION
{
    return UnityObjectToClipPos(vertex);
}

float4 position_only_fragment() : SV_Target
{
    return 0;
}
