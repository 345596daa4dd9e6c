// UnitySprites. Its names are common ones, so it is read only into code that includes it.
#pragma once

sampler2D _MainTex;
float4 _Color = float4(1.0, 1.0, 1.0, 1.0);
float4 _RendererColor = float4(1.0, 1.0, 1.0, 1.0);
float2 _Flip = float2(1.0, 1.0);

#ifdef ETC1_EXTERNAL_ALPHA
sampler2D _AlphaTex;
float _EnableExternalAlpha;
#define SampleSpriteTexture(uv) float4(tex2D(_MainTex, uv).rgb, lerp(tex2D(_MainTex, uv).a, tex2D(_AlphaTex, uv).r, _EnableExternalAlpha))
#endif

struct appdata_t {
    float4 vertex : POSITION;
    float4 color : COLOR;
    float2 texcoord : TEXCOORD0;
};

struct v2f {
    float4 vertex : SV_POSITION;
    float4 color : COLOR;
    float2 texcoord : TEXCOORD0;
};

v2f SpriteVert(appdata_t corner)
{
    v2f drawn = {UnityObjectToClipPos(UnityFlipSprite(corner.vertex.xyz, _Flip)), _RendererColor * _Color * corner.color, corner.texcoord};
#ifdef PIXELSNAP_ON
    drawn.vertex = UnityPixelSnap(drawn.vertex);
#endif
    return drawn;
}

// The colour is premultiplied.
float4 SpriteFrag(v2f pixel) : SV_Target
{
    float4 straight = pixel.color * SampleSpriteTexture(pixel.texcoord);
    return float4(straight.rgb * straight.a, straight.a);
}
