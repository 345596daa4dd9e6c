// Starts the deferred picture from the emission target.

uniform sampler2D gbuffer3;
out vec4 color;

void main()
{
    if (fetch(depth_buffer, gl_FragCoord).r == 1.0)
        discard;
    color = vec4(fetch(gbuffer3, gl_FragCoord).rgb, 1.0);
#ifndef UNITY_HDR_ON
    color.rgb = -log2(max(color.rgb, 1e-30));
#endif
}
