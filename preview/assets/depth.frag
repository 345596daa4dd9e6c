// The depth buffer as eye depth.

out vec4 color;

void main() { color = vec4(-view_position(gl_FragCoord, fetch(depth_buffer, gl_FragCoord).r).zzz, 1.0); }
