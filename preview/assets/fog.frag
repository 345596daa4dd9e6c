// Fog over the deferred picture. Alpha is the share of the picture to keep.

out vec4 color;

void main()
{
    float depth = fetch(depth_buffer, gl_FragCoord).r;
    if (depth == 1.0)
        discard;
    color = vec4(mg_FogColor.rgb, clearness(-view_position(gl_FragCoord, depth).z));
}
