// The colour and alpha of a pixel before it is lit. Shadows take their holes from it too.

#if defined(COLOR_MAP) || defined(EMISSIVE_MAP)
in vec2 UV;
#endif
#ifdef VERTEX_COLORS
in vec4 Paint;
#endif

vec4 albedo() {
    vec4 color = SurfaceColor;
#ifdef COLOR_MAP
    color *= texture(ColorMap, UV);
#endif
#ifdef VERTEX_COLORS
    color *= Paint;
#endif
    return color;
}

