"""Materials that use every kind of resource, for the tests that run them and those that only compile them."""

STRUCTS = """
struct Bounds { float3 centre; float radius; };
struct Item { float3 position; int id; float2 pairs[2]; Bounds bounds; float3x3 turn; bool flag; };
"""

BUFFERS = STRUCTS + """
#pragma kernel Layout
#pragma kernel Vectors
#pragma kernel Bytes
#pragma kernel Atomics
#pragma kernel Cull
#pragma kernel Drain
#pragma kernel Reduce SCALE=(1+2) NEGATE
#pragma kernel Threads
#pragma multi_compile _ DOUBLE

#ifndef SCALE
#define SCALE 1
#endif

StructuredBuffer<Item> _Items;
RWStructuredBuffer<Item> _Moved;
StructuredBuffer<float3> _Points;
struct Wide { float4x4 transform; float weights[4]; };
StructuredBuffer<Wide> _Wide;
RWStructuredBuffer<float4> _Floats;
RWStructuredBuffer<int> _Ints;
RWStructuredBuffer<uint> _Uints;
ByteAddressBuffer _Raw;
RWByteAddressBuffer _RawOut;
AppendStructuredBuffer<uint> _Visible;
ConsumeStructuredBuffer<uint> _Queue;
float _Limit;
groupshared int partial[8];

float3 fetch(StructuredBuffer<float3> from, uint i) { return from[i]; }

[numthreads(4, 1, 1)]
void Layout(uint3 id : SV_DispatchThreadID)
{
    Item item = _Items[id.x];
    item.position = mul(item.turn, item.position) + item.bounds.centre * item.bounds.radius;
    item.flag = !item.flag;
    _Moved[id.x] = item;
    _Moved[id.x].pairs[id.x % 2].y += item.turn[0][2];
    _Moved[id.x].turn[1] = float3(7, 8, 9);
    _Moved[id.x].id++;
}

[numthreads(4, 1, 1)]
void Vectors(uint i : SV_DispatchThreadID)
{
    _Floats[i] = mul(_Wide[i].transform, float4(fetch(_Points, i), 1));
    _Floats[i].w = _Wide[i].weights[3 - i] + _Wide[i].transform[i][1];
}

[numthreads(2, 1, 1)]
void Bytes(uint i : SV_GroupIndex)
{
    _RawOut.Store3(4 + 12 * i, _Raw.Load3(12 * i).zyx + _Raw.Load(24));
    _RawOut.InterlockedAdd(0, i + 1);
}

[numthreads(8, 1, 1)]
void Atomics(uint i : SV_DispatchThreadID)
{
    uint old;
    InterlockedMin(_Ints[0], 3 - (int)i);
    InterlockedMax(_Ints[1], (int)i - 5);
    InterlockedMax(_Uints[0], 0x7FFFFFFC + i);
    InterlockedOr(_Uints[1], 1 << i);
    InterlockedAdd(_Uints[2], 1, old);
    InterlockedAdd(_Uints[3], old);
    InterlockedCompareStore(_Ints[2], 0, -7);
}

[numthreads(4, 1, 1)]
void Cull(uint3 id : SV_DispatchThreadID)
{
    if (_Points[id.x].x > _Limit)
        _Visible.Append(id.x);
}

[numthreads(2, 1, 1)]
void Drain()
{
    InterlockedAdd(_Uints[0], _Queue.Consume());
}

[numthreads(8, 1, 1)]
void Reduce(uint3 group : SV_GroupID, uint i : SV_GroupIndex, uint3 id : SV_DispatchThreadID)
{
    partial[i] = id.x * SCALE;
    for (uint step = 4; step; step /= 2) {
        GroupMemoryBarrierWithGroupSync();
        if (i < step)
            partial[i] += partial[i + step];
    }
#ifdef NEGATE
    if (i)
        return;
    _Ints[group.x] = -partial[0] * (DOUBLE ? 2 : 1);
#endif
}

struct Thread { uint3 local : SV_GroupThreadID; uint index : SV_GroupIndex; };

[numthreads(2, 2, 2)]
void Threads(Thread thread, int2 id : SV_DispatchThreadID)
{
    _Floats[thread.index] = float4(thread.local, id.y);
}
"""

IMAGES = """
#pragma kernel Paint
#pragma kernel Update
#pragma kernel Integers
#pragma kernel Choose
#pragma kernel Compare

RWTexture2D<float4> _Picture;
RWTexture2D<unorm float4> _Small;
RWTexture2DArray<float4> _Layers;
RWTexture3D<float4> _Volume;
RWTexture2D<float> _Height;
RWStructuredBuffer<float4> _Out;
Texture2D<int4> _Signed;
Texture2D<uint4> _Unsigned;
Texture2DMS<float4> _Samples;
Texture2D _Many[3];
SamplerState sampler_Many;
Texture2D _Depth;
SamplerComparisonState sampler_Depth;
Texture2DArray _Cascades;
SamplerComparisonState sampler_Cascades;

[numthreads(2, 2, 1)]
void Paint(uint3 id : SV_DispatchThreadID)
{
    uint width, height;
    _Picture.GetDimensions(width, height);
    _Picture[id.xy] = float4(id.xy, width, height);
    _Small[id.xy] = id.x / 5.0;
    _Layers[uint3(id.xy, 1)] = 3;
    _Volume[uint3(id.xy, 0)] = id.y;
}

[numthreads(2, 1, 1)]
void Update(uint3 id : SV_DispatchThreadID) { _Height[id.xy] *= 3; }

[numthreads(1, 1, 1)]
void Integers()
{
    _Out[0] = _Signed.Load(int3(1, 0, 0));
    _Out[1] = _Unsigned[int2(0, 0)] >> 28;
    _Out[2] = _Samples.Load(int2(0, 0), 3);
}

float4 read(Texture2D from) { return from.Load(0); }

[numthreads(3, 1, 1)]
void Choose(uint i : SV_GroupIndex)
{
    float4 sum = 0;
    for (uint k = 0; k <= i; k++)
        sum += k != 1 && read(_Many[k]).x > 0 ? _Many[k].Load(0) : 0;
    _Out[i] = sum + 100 * read(_Many[1]);
}

[numthreads(2, 1, 1)]
void Compare(uint i : SV_GroupIndex)
{
    _Out[i] = float4(_Depth.SampleCmpLevelZero(sampler_Depth, 0.5, 0.25 + 0.5 * i),
                     _Cascades.SampleCmpLevelZero(sampler_Cascades, float3(0.5, 0.5, i), 0.5), 0, 0);
}
"""

# What Metal 2.1 or OpenGL ES lacks.
DESKTOP = """
#pragma kernel Rest
RWTexture2D<uint> _Counts;
RWTexture2D<float4> _Picture;
StructuredBuffer<float3> _Points;
RWStructuredBuffer<float4> _Out;
TextureCubeArray _Probes;
SamplerState sampler_Probes;

[numthreads(4, 1, 1)]
void Rest(uint i : SV_GroupIndex)
{
    uint count, stride, own, unused;
    _Points.GetDimensions(count, stride);
    _Out.GetDimensions(own, unused);
    InterlockedAdd(_Counts[uint2(0, 0)], i);
    _Picture[uint2(i, 0)].y = 5;
    _Out[i] = float4(count, stride, own, _Probes.SampleLevel(sampler_Probes, float4(0, 1, 0, i % 2), 0).x);
}
"""

GLSL = """
language: glsl
properties:
  _Given: {type: buffer, element: {position: vec3, weights: {type: float, count: 2}}}
  _Tiles: {type: texture2d, count: 2}
common: |
  layout(local_size_x = 4) in;
  struct Body { vec3 position; vec3 speed; float mass; mat3 turn; };
  layout(std430, binding = 5) buffer Bodies { Body bodies[]; };
  layout(std140) readonly buffer Table { uint first; float steps[2]; } table;
  buffer Results { int total; vec4 rest[]; };
  layout(rgba8) uniform writeonly image2D canvas;
  layout(r32f) uniform readonly image2D heights;
  uniform usampler2D ids;
  shared int common_sum;
passes:
  - name: step
    compute: advance
    keywords: [multi_compile: [_, SLOW]]
    code: |
      void advance() {
          uint i = gl_GlobalInvocationID.x;
          if (i == 0u) common_sum = 0;
          barrier();
          bodies[i].position += bodies[i].turn * bodies[i].speed * table.steps[SLOW ? 1 : 0];
          atomicAdd(common_sum, int(bodies[i].mass));
          barrier();
          if (i == table.first) total = common_sum;
          rest[i] = vec4(_Given[i].position.z + _Given[i].weights[1], imageLoad(heights, ivec2(i, 0)).x,
                         texelFetch(ids, ivec2(0), 0).y, textureLod(_Tiles[i / 2u], vec2(0.5), 0.0).x);
          imageStore(canvas, ivec2(i, 0), vec4(i) / 5.0);
      }
"""

# One body of code for a pass that fills a buffer and passes that draw with it.
DRAWN = """
common: |
  struct Corner { float3 position; float shade; };
  RWStructuredBuffer<Corner> _Corners;
  RWStructuredBuffer<uint> _Covered;
  [numthreads(3, 1, 1)]
  void fill(uint i : SV_GroupIndex) {
      Corner corner = {float3(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0), 10 + i};
      _Corners[i] = corner;
  }
  float4 vert(uint i : SV_VertexID) : SV_Position { return float4(_Corners[i].position, 1); }
  float4 frag(float4 at : SV_Position) : SV_Target {
      InterlockedAdd(_Covered[0], 1);
      return _Corners[(uint)at.x].shade;
  }
passes:
  - {name: fill, compute: fill}
  - {name: draw, vertex: vert, fragment: frag}
"""

# Twenty textures, each read through the first one's sampler; then one through three others.
SHARED_SAMPLERS = (
    "#pragma kernel Read\nRWStructuredBuffer<float> _Out;\n"
    + "".join(f"Texture2D _T{i};\n" for i in range(20))
    + """
SamplerState sampler_T0, sampler_point_repeat, my_LinearClamp_sampler, _Named;
struct Pair { Texture2D image; SamplerState state; };
float through(Texture2D image, SamplerState state, float u) {
    if (u > 9) return 0;
    return image.SampleLevel(state, float2(u, 0.5), 0).x;
}

[numthreads(1, 1, 1)]
void Read()
{
    Pair pair = {_T2, _Named};
    float beyond = _Out[0];
    _Out[0] = _T1.SampleLevel(sampler_point_repeat, float2(beyond, 0.5), 0).x;
    _Out[1] = through(_T1, my_LinearClamp_sampler, beyond) + 100 * through(_T1, my_LinearClamp_sampler, 0.5);
    _Out[2] = pair.image.SampleLevel(pair.state, float2(beyond, 0.5), 0).x;
    _Out[3] = """
    + " + ".join(f"_T{i}.SampleLevel(sampler_T0, 0.5, 0).x" for i in range(20))
    + ";\n}\n"
)

# A surface that takes each kind from the project or from its properties, mostly without declaring it.
GLOBALS = """
globals:
  _Lights: {type: buffer, element: {position: vec3, radius: float, cone: {type: {axis: vec2, id: int}, count: 2}}}
  _Atlas: shadow2d_array
  _Decals: {type: texture2d, count: 3, sampler: linear_clamp}
  _Debug: {type: image2d, format: rgba16f, writable: true, scope: object}
  _Words: byte_buffer
"""
SURFACE = """
lighting: Unlit
passes: [forward_base]
keywords: [nofog, noinstancing]
properties:
  _Palette: {type: buffer, element: vec4}
  _Set: {type: texture2d, count: 2, default: white}
  _Shadow: shadow_cubemap
  _Ids: utexture2d
  _Bones: buffer
instances:
  dark: {values: {_Set_1: black}}
code: |
  struct Input { float2 uv8_Set_0; float3 worldPos; };
  SamplerComparisonState sampler_Atlas, sampler_Shadow;
  StructuredBuffer<float3x4> _Bones;
  void surf(Input IN, inout SurfaceOutput o) {
      o.Albedo = _Palette[_Ids.Load(0).x].rgb * _Lights[1].radius * _Lights[0].cone[1].axis.x + mul(_Bones[2], 1.0.xxxx);
      o.Albedo += tex2D(_Set[1], IN.uv8_Set_0).rgb * tex2D(_Set_1, 0).a + tex2D(_Decals[_Words.Load(0)], IN.worldPos.xy).rgb;
      o.Emission = _Atlas.SampleCmp(sampler_Atlas, IN.worldPos, 0.5) + _Shadow.SampleCmp(sampler_Shadow, IN.worldPos, 0.5);
      _Debug[int2(0, 0)] = 1;
  }
"""

FILES = {
    "matgen.yaml": GLOBALS, "surface.mat.yaml": SURFACE, "buffers.compute": BUFFERS, "images.compute": IMAGES,
    "desktop.compute": DESKTOP, "bodies.mat.yaml": GLSL, "drawn.mat.yaml": DRAWN,
}
