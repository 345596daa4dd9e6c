// Gltf: the metallic-roughness model of glTF 2.0's appendix B, with KHR_materials_clearcoat, _sheen,
// _anisotropy, _ior and _specular. Light colours have pi folded in, so each BRDF here is pi times the
// specification's.
//
// An extension reaches the result only through a product with its strength, or a lerp by it. Where
// the surface function leaves that at zero, the specialiser removes all of the extension.

struct SurfaceOutputGltf {
    half3 Albedo;
    float3 Normal;
    half3 Emission;
    half Metallic;
    float Smoothness;
    half Occlusion;
    half Alpha;
    half Clearcoat;
    float ClearcoatSmoothness;
    float3 ClearcoatNormal;
    half3 Sheen;
    float SheenSmoothness;
    float Anisotropy;
    float AnisotropyRotation;
    float Ior;
    half Specular;
    half3 SpecularColor;
    float3 mg_grain; // the direction of the anisotropy, in world space
};

half mg_largest(half3 v) { return max(v.r, max(v.g, v.b)); }

// At zero the distributions are singular.
float mg_gltf_roughness(float smoothness) { return clamp(1.0 - smoothness, 0.05, 1.0); }
float mg_gltf_view_cosine(float3 normal, float3 view) { return clamp(abs(dot(normal, view)), 1e-4, 1.0); }

float mg_gltf_coat_share(SurfaceOutputGltf s, float cosine) { return s.Clearcoat * lerp(0.04, 1.0, Pow5(1.0 - cosine)); }

// glTF's defaults, where they are not zero.
void mg_gltf_start(inout SurfaceOutputGltf s)
{
    s.ClearcoatNormal = float3(0.0, 0.0, 1.0);
    s.Ior = 1.5;
    s.Specular = 1.0;
    s.SpecularColor = MG_ONE3;
}

// Turns the directions to world space, and puts the emission under the coat. A baker has no view, so
// it sees the coat head on.
void mg_gltf_finish(inout SurfaceOutputGltf s)
{
    float3 coat = s.ClearcoatNormal;
    s.ClearcoatNormal = normalize(mg_tangent_axis * coat.x + mg_bitangent_axis * coat.y + mg_normal_axis * coat.z);
    float3 grain = mg_tangent_axis * cos(s.AnisotropyRotation) + mg_bitangent_axis * sin(s.AnisotropyRotation);
    s.mg_grain = mg_safe_normalize(grain - s.Normal * dot(s.Normal, grain));
    float cosine = 1.0;
    if (!UNITY_PASS_META)
        cosine = mg_gltf_view_cosine(s.ClearcoatNormal, mg_view_direction);
    s.Emission *= 1.0 - mg_gltf_coat_share(s, cosine);
}

// GGX with height-correlated Smith visibility, times n.l. Its width is `alpha`, and `alpha + extra`
// along the grain. The distribution takes the half vector's part in the surface as a vector, because
// 1 - (n.h)^2 has too few digits left on a smooth surface.
float mg_gltf_highlight(float3 normal, float3 grain, float alpha, float extra, float3 view, float3 to_light, float3 halfway)
{
    float nv = mg_gltf_view_cosine(normal, view);
    float nl = saturate(dot(normal, to_light));
    float nh = dot(normal, halfway);
    float alpha2 = alpha * alpha;
    float squeeze = extra / (alpha + extra);
    float3 aside = halfway - normal * nh - grain * (dot(grain, halfway) * squeeze);
    float spread = max(dot(aside, aside) + alpha2 * nh * nh, 1e-12);
    float distribution = step(0.0, nh) * alpha2 * (1.0 - squeeze) / (spread * spread);

    float widening = extra * (2.0 * alpha + extra);
    float gv = dot(grain, view);
    float gl = dot(grain, to_light);
    float masking = nl * sqrt(lerp(nv * nv, 1.0, alpha2) + widening * gv * gv);
    float shadowing = nv * sqrt(lerp(nl * nl, 1.0, alpha2) + widening * gl * gl);
    return distribution * 0.5 * nl / (masking + shadowing);
}

float mg_gltf_sheen_curve(float x, float alpha)
{
    float k = (1.0 - alpha) * (1.0 - alpha);
    float falling = lerp(21.5473, 25.3245, k) / (1.0 + lerp(3.82987, 3.32435, k) * pow(max(x, 1e-20), lerp(0.19823, 0.16801, k)));
    return falling - lerp(1.9776, 1.27393, k) * x - lerp(4.32054, 4.85967, k);
}

float mg_gltf_sheen_lambda(float cosine, float alpha)
{
    float nearer = mg_gltf_sheen_curve(min(cosine, 1.0 - cosine), alpha);
    return exp(lerp(nearer, 2.0 * mg_gltf_sheen_curve(0.5, alpha) - nearer, step(0.5, cosine)));
}

// The "Charlie" distribution and visibility, times n.l.
float mg_gltf_sheen(float alpha, float nv, float nl, float nh)
{
    float distribution = (1.0 + 0.5 / alpha) * pow(max(1.0 - nh * nh, 1e-20), 0.5 / alpha);
    return sign(nl) * distribution / (4.0 * nv * (1.0 + mg_gltf_sheen_lambda(nv, alpha) + mg_gltf_sheen_lambda(nl, alpha)));
}

// The next two stand in for look-up tables, which would cost a texture slot. They are least-squares
// fits to the lobes' integrals over the hemisphere, for n.v from 0.02 to 1.

// What GGX reflects of an even sky, within 0.03: in x the part that F0 tints, and in y the rest.
float2 mg_gltf_highlight_albedo(float roughness, float nv)
{
    float a = roughness * roughness;
    float near_horizon = 1.111 * (0.219 + a) / (a * a + nv * (0.386 * a + 1.476 * nv));
    float whole = 1.0 / (1.0 + a * nv * (a * (0.221 + 1.548 * a) + near_horizon));
    float grazing = min(Pow5(1.0 - nv) / (1.0 + a * (0.905 / (nv + 0.048) + 20.666 * a)), whole);
    return float2(whole - grazing, grazing);
}

// What white sheen reflects of it, within 0.04. Near the horizon the lobe itself exceeds 1.
float mg_gltf_sheen_albedo(SurfaceOutputGltf s, float nv)
{
    float r = mg_gltf_roughness(s.SheenSmoothness);
    return min((0.258 + 0.572 * r + 0.158 / r) * exp2(nv * (1.168 - 1.666 / r)) / (1.0 + 2.554 * nv), 1.0);
}

float mg_gltf_under_sheen(SurfaceOutputGltf s, float nv) { return 1.0 - mg_largest(s.Sheen) * mg_gltf_sheen_albedo(s, nv); }

// `weights` are those of the reflectance head on and at a grazing angle.
half3 mg_gltf_dielectric(SurfaceOutputGltf s, half2 weights)
{
    half ratio = (s.Ior - 1.0) / (s.Ior + 1.0);
    return (min(s.SpecularColor * (ratio * ratio), half3(MG_ONE3)) * weights.x + weights.y) * s.Specular;
}

half3 mg_gltf_reflectance(SurfaceOutputGltf s, half2 weights)
{
    return lerp(mg_gltf_dielectric(s, weights), s.Albedo * weights.x + weights.y, s.Metallic);
}

// The share of the light that gets to the diffuse base.
half mg_gltf_entering(SurfaceOutputGltf s, half2 weights)
{
    return (1.0 - s.Metallic) * (1.0 - mg_largest(mg_gltf_dielectric(s, weights)));
}

// `gi.indirect.specular` is what LightingGltf_GI gave: the light that the surface reflects.
half4 LightingGltf(SurfaceOutputGltf s, float3 view, UnityGI gi)
{
    float3 normal = normalize(s.Normal);
    float3 to_light = gi.light.dir;
    float3 halfway = mg_safe_normalize(to_light + view);
    float nv = mg_gltf_view_cosine(normal, view);
    float nl = saturate(dot(normal, to_light));
    float edge = Pow5(1.0 - saturate(dot(view, halfway)));
    float2 fresnel = float2(1.0 - edge, edge);
    float roughness = mg_gltf_roughness(s.Smoothness);
    float alpha = roughness * roughness;
    float extra = s.Anisotropy * s.Anisotropy * (1.0 - alpha);
    half coverage;
    half3 diffuse = PreMultiplyAlpha(s.Albedo, s.Alpha, mg_gltf_entering(s, float2(1.0, 0.0)), coverage);

    float3 direct = diffuse * (mg_gltf_entering(s, fresnel) * nl);
    direct += mg_gltf_reflectance(s, fresnel) * mg_gltf_highlight(normal, s.mg_grain, alpha, extra, view, to_light, halfway);
    half3 ambient = diffuse * mg_gltf_entering(s, mg_gltf_highlight_albedo(roughness, nv));

    // Sheen is so broad that it gathers the same light as the diffuse base.
    float fibres = mg_gltf_roughness(s.SheenSmoothness);
    float under_sheen = mg_gltf_under_sheen(s, nv);
    direct = direct * under_sheen + s.Sheen * mg_gltf_sheen(fibres * fibres, nv, nl, dot(normal, halfway));
    ambient = ambient * under_sheen + s.Sheen * mg_gltf_sheen_albedo(s, nv);

    float varnish = mg_gltf_roughness(s.ClearcoatSmoothness);
    float coat = mg_gltf_coat_share(s, mg_gltf_view_cosine(s.ClearcoatNormal, view));
    float gleam = mg_gltf_highlight(s.ClearcoatNormal, MG_ZERO3, varnish * varnish, 0.0, view, to_light, halfway);
    float3 color = (direct * gi.light.color + ambient * gi.indirect.diffuse) * (1.0 - coat) + gi.light.color * (gleam * coat);
    return float4(color + gi.indirect.specular, coverage);
}

// One sample of the probe stands for a lobe. A rough one leans from the mirror direction to the normal.
float3 mg_gltf_surroundings(float3 normal, float3 view, float roughness)
{
    return mg_reflection(lerp(reflect(-view, normal), normal, roughness * roughness), roughness);
}

// The base and the coat each read the probe, and UnityGI has room for one colour, so both are weighed here.
void LightingGltf_GI(SurfaceOutputGltf s, UnityGIInput data, inout UnityGI gi)
{
    float3 normal = normalize(s.Normal);
    float3 view = data.worldViewDir;
    float nv = mg_gltf_view_cosine(normal, view);
    float roughness = mg_gltf_roughness(s.Smoothness);
    gi = UnityGlobalIllumination(data, s.Occlusion, s.Normal);

    // Grooves across the grain mirror what a normal that is bent towards the view would.
    float3 groove = cross(normal, s.mg_grain);
    float3 bent = mg_safe_normalize(view - groove * dot(groove, view));
    float straight = 1.0 - s.Anisotropy * (1.0 - roughness);
    bent = normalize(lerp(bent, s.Normal, straight * straight * (straight * straight)));
    float3 base = mg_gltf_surroundings(bent, view, roughness) * mg_gltf_reflectance(s, mg_gltf_highlight_albedo(roughness, nv));

    float varnish = mg_gltf_roughness(s.ClearcoatSmoothness);
    float coat_nv = mg_gltf_view_cosine(s.ClearcoatNormal, view);
    float2 coat_albedo = mg_gltf_highlight_albedo(varnish, coat_nv);
    float3 coat = mg_gltf_surroundings(s.ClearcoatNormal, view, varnish) * (coat_albedo.x + coat_albedo.y);
    gi.indirect.specular = lerp(base * mg_gltf_under_sheen(s, nv), coat, mg_gltf_coat_share(s, coat_nv)) * s.Occlusion;
}
