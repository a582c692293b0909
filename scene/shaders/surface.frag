flat in vec4 Color;
#ifndef LIT_PER_VERTEX
in vec4 Position;
PER_FACE in vec3 Normal;
#elif !defined(ONE_COLOR)
flat in vec3 Ambient, Direct;
#endif
#if defined(COLOR_MAP) || defined(EMISSIVE_MAP)
in vec2 UV;
#endif
#ifdef VERTEX_COLORS
in vec4 Paint;
#endif
#ifdef SHADOWED
in vec3 ShadowPosition;
PER_FACE in vec3 ShadowLift;
uniform sampler2DShadow ShadowMap;
#endif
uniform sampler2D ColorMap, EmissiveMap;

out vec4 FragColor;

vec4 shade() {
#ifdef ONE_COLOR
    return Color;
#else
    vec4 albedo = SurfaceColor * vec4(Color.rgb, 1.0);
    vec3 emissive = SurfaceEmissive;
#ifdef COLOR_MAP
    albedo *= texture(ColorMap, UV);
#endif
#ifdef EMISSIVE_MAP
    emissive *= texture(EmissiveMap, UV).rgb;
#endif
#ifdef VERTEX_COLORS
    albedo *= Paint;
#endif

    float side = 1.0;
#ifdef LIT_PER_VERTEX
    vec3 ambient = Ambient, direct = Direct;
#else
    // Light the side that is seen, as g3n does, whichever way the file's normals point.
    vec3 normal = normalize(Normal), seen = cross(dFdx(Position.xyz), dFdy(Position.xyz));
    side = dot(normal, seen) < 0.0 ? -1.0 : 1.0;
    vec3 ambient, direct, gloss;
    light(Position, side * normal, ambient, direct, gloss);
#endif
    vec3 sunlit = albedo.rgb * direct;
#if defined(GLOSSY) && !defined(UNLIT)
    sunlit += gloss;
#endif
#if defined(SHADOWED) && !defined(UNLIT)
    vec3 above = ShadowPosition + side * ShadowLift; // or the surface would shadow itself
    sunlit *= textureLod(ShadowMap, vec3(above.xy, min(above.z, 1.0)), 0.0);
#endif
    return vec4(mix(min(albedo.rgb * ambient + sunlit + emissive, 1.0), vec3(1.0), Color.a), albedo.a);
#endif
}

void main() {
    FragColor = shade();
#ifdef MASKED
    if (FragColor.a < SurfaceCutoff) discard;
#endif
#ifndef BLENDED
    FragColor.a = 1.0;
#endif
}
