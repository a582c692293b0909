out vec4 FragColor;

void main() {
    // Stay as far inside the cell as the filter reaches, or its neighbours would show at the edges.
    vec2 dx = dFdx(UV), dy = dFdy(UV);
    vec2 reach = max(0.5 / Cells - max(abs(dx) + abs(dy), 0.5 / vec2(textureSize(ColorMap, 0))), 0.0);
    vec4 texel = texture(ColorMap, clamp(UV, CellCentre - reach, CellCentre + reach));
    vec4 color = texel * Color;
    FragColor = vec4(mix(color.rgb, GlowColor * color.a, Glow), color.a * Covering);
}
