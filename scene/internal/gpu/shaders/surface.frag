flat in vec4 Color;
#if !defined(LIT_PER_VERTEX) || defined(LOCAL_LIGHTS)
in vec4 Position;
PER_FACE in vec3 Normal;
#endif
#if defined(LIT_PER_VERTEX) && !defined(ONE_COLOR)
flat in vec3 InSun, InShadow;
#endif
#ifdef LIT_BEHIND
flat in vec3 BackInSun, BackInShadow;
#endif
#ifdef SHADOWED
in vec4 ShadowPosition;
PER_FACE in vec3 ShadowLift;
#endif

out vec4 FragColor;

// The share of the sun's light that reaches this pixel, on the side of its normal or the other.
float unshadowed(float side) {
#if defined(SHADOWED) && !defined(UNLIT)
    return sunlightAt(ShadowPosition, side * ShadowLift);
#else
    return 1.0;
#endif
}

#if defined(LIT_PER_VERTEX) && !defined(ONE_COLOR)
vec3 faceLight() {
#ifdef LIT_BEHIND
    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 lit = gl_FrontFacing ? InSun : BackInSun, shaded = gl_FrontFacing ? InShadow : BackInShadow;
#else
    float side = 1.0;
    vec3 lit = InSun, shaded = InShadow;
#endif
#ifdef SHADOWED
    lit = mix(shaded, lit, unshadowed(side));
#endif
#ifdef LOCAL_LIGHTS
    vec3 gloss;
    lit += light(Position, side * Normal, 1.0, gloss);
#endif
    return lit;
}
#endif

vec4 shade() {
#ifdef ONE_COLOR
    return Color;
#else
    vec4 color = albedo() * vec4(Color.rgb, 1.0);
#if !defined(LIT_PER_VERTEX)
    // Light the side that is seen, as g3n does, whichever way the file's normals point.
    vec3 normal = normalize(Normal), gloss;
    float side = seenSide(Position.xyz, normal, Position.w > 0.5 ? -Position.xyz : vec3(0.0, 0.0, 1.0));
    color.rgb *= light(Position, side * normal, unshadowed(side), gloss);
#ifdef GLOSSY
    color.rgb += gloss;
#endif
#else
    color.rgb *= faceLight();
#endif

    vec3 emissive = SurfaceEmissive;
#ifdef EMISSIVE_MAP
    emissive *= texture(EmissiveMap, EMISSIVE_MAP).rgb;
#endif
    return vec4(mix(min(color.rgb + emissive, 1.0), GlowColor, Color.a), color.a);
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
    FADE
}
