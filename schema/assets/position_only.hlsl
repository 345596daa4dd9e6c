// This pass has no program, so it draws white, as far as its colour mask lets it.
float4 position_only_vertex(float4 vertex : POSITION) : SV_POSITION
{
    return UnityObjectToClipPos(vertex);
}

float4 position_only_fragment() : SV_Target
{
    return 1;
}
