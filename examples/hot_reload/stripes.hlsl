float stripes(float height) {
    return smoothstep(-0.2, 0.2, sin(height * 25));
}
