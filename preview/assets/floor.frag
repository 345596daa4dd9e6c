// The backdrop: a faintly chequered plane at y = -1 that fades into the background, and catches the
// main light's shadow with a wider filter than materials have.

uniform vec4 floor_color, background;
uniform vec4 occluders[4]; // centre and radius
out vec4 color;

float soft_shadow(vec3 position, float eye_depth)
{
    const int TAPS = 12;
    const float RADIUS = 0.07;
    mat4 to_map = cascade(eye_depth);
    vec3 at = (to_map * vec4(position, 1.0)).xyz;
    float lit = 0.0;
    for (int i = 0; i < TAPS; i++) {
        float angle = 2.399963 * float(i);
        vec2 step_aside = vec2(cos(angle), sin(angle)) * RADIUS * sqrt((float(i) + 0.5) / float(TAPS));
        lit += shadow_tap(at + to_map[0].xyz * step_aside.x + to_map[2].xyz * step_aside.y);
    }
    return max(lit / float(TAPS), step(mg_ShadowSplits.w, eye_depth));
}

// A ball hides the share cos(angle) * (radius / distance)^2 of the sky.
float open_sky(vec3 position)
{
    float share = 1.0;
    for (int i = 0; i < 4; i++) {
        vec3 offset = occluders[i].xyz - position;
        float squared = max(dot(offset, offset), 1e-6);
        share *= 1.0 - 0.8 * clamp(offset.y * inversesqrt(squared) * occluders[i].w * occluders[i].w / squared, 0.0, 1.0);
    }
    return share;
}

void main()
{
    vec3 near = to_world(view_position(gl_FragCoord, 0.0)), far = to_world(view_position(gl_FragCoord, 1.0));
    float along = (-1.0 - near.y) / (far.y - near.y);
    if (!(along > 0.0 && along < 1.0 && near.y > -1.0))
        discard;
    vec3 position = mix(near, far, along);
    vec4 clip = mg_ViewProjection * vec4(position, 1.0);
    gl_FragDepth = clip.z / clip.w * 0.5 + 0.5;
    float eye_depth = dot(mg_InverseView[3].xyz - position, mg_InverseView[2].xyz);

    float lit = 1.0;
#ifdef SHADOWS_SCREEN
    lit = mix(1.0, soft_shadow(position, eye_depth), mg_ShadowParams.x);
#endif
    vec2 cell = floor(position.xz * 2.0);
    vec3 ground = floor_color.rgb * (1.0 - 0.14 * mod(cell.x + cell.y, 2.0));
    float presence = exp(-0.07 * dot(position.xz, position.xz));
    vec3 shaded = mix(background.rgb, ground, presence) * mix(1.0 - 0.68 * sqrt(presence), 1.0, lit) * open_sky(position);
    color = vec4(mix(mg_FogColor.rgb, shaded, mix(1.0, clearness(eye_depth), presence)), mix(background.a, 1.0, presence));
}
