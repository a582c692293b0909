flat in vec4 Color;
#ifndef LIT_PER_VERTEX
in vec4 Position;
PER_FACE in vec3 Normal;
#elif !defined(ONE_COLOR)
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
#elif defined(LIT_BEHIND) && defined(SHADOWED)
    color.rgb *= mix(gl_FrontFacing ? InShadow : BackInShadow, gl_FrontFacing ? InSun : BackInSun, unshadowed(gl_FrontFacing ? 1.0 : -1.0));
#elif defined(LIT_BEHIND)
    color.rgb *= gl_FrontFacing ? InSun : BackInSun;
#elif defined(SHADOWED)
    color.rgb *= mix(InShadow, InSun, unshadowed(1.0));
#else
    color.rgb *= InSun;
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
