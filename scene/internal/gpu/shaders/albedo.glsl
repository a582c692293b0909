// The colour and alpha of a pixel before it is lit. Shadows take their holes from it too.

#ifdef TEXTURED
BETWEEN vec2 UV;
#endif
#ifdef SECOND_UVS
BETWEEN vec2 SecondUV;
#endif
#ifdef VERTEX_COLORS
BETWEEN vec4 Paint;
#endif

#ifdef VERTEX_STAGE
void passAlbedo() {
#ifdef TEXTURED
    UV = VertexTexcoord;
#endif
#ifdef SECOND_UVS
    SecondUV = VertexSecondTexcoord;
#endif
#if defined(VERTEX_COLORS) && defined(PHYSICAL)
    Paint = vec4(linear(VertexColor.rgb), VertexColor.a);
#elif defined(VERTEX_COLORS)
    Paint = VertexColor;
#endif
}
#else
vec4 albedo() {
    vec4 color = SurfaceColor;
#ifdef COLOR_MAP
    color *= texture(ColorMap, COLOR_MAP);
#endif
#ifdef VERTEX_COLORS
    color *= Paint;
#endif
    return color;
}
#endif

