flat out vec4 Color; // the tint, or with ONE_COLOR the finished pixel
#if !defined(LIT_PER_VERTEX) || defined(LOCAL_LIGHTS)
out vec4 Position; // w is 1 in perspective, else 0
PER_FACE out vec3 Normal;
#endif
#if defined(LIT_PER_VERTEX) && !defined(ONE_COLOR)
flat out vec3 InSun, InShadow;
#endif
#ifdef LIT_BEHIND
flat out vec3 BackInSun, BackInShadow;
#endif
#ifdef SHADOWED
out vec4 ShadowPosition;
PER_FACE out vec3 ShadowLift;
#endif

void main() {
    pose();
    vec4 placed = placedPosition();
    vec4 position = ToView * placed;
    vec3 normal = normalize(NormalToView * placedNormal());
    gl_Position = ToClip * placed;
    Color = Tint;

#if !defined(LIT_PER_VERTEX) || defined(LOCAL_LIGHTS)
    Position = vec4(position.xyz, float(InPerspective));
    Normal = normal;
#endif
#ifdef LIT_PER_VERTEX
    vec3 gloss, inSun = light(position, normal, 1.0, gloss);
#ifdef ONE_COLOR
    vec3 lit = min(SurfaceColor.rgb * Tint.rgb * inSun + SurfaceEmissive, 1.0);
    Color = vec4(mix(lit, GlowColor, Tint.a), SurfaceColor.a);
#else
    InSun = inSun;
    InShadow = light(position, normal, 0.0, gloss);
#endif
#ifdef LIT_BEHIND
    BackInSun = light(position, -normal, 1.0, gloss);
    BackInShadow = light(position, -normal, 0.0, gloss);
#endif
#endif

    passAlbedo();
#ifdef SHADOWED
    ShadowPosition = shadowPosition(position, gl_Position.w);
    ShadowLift = shadowLift(normal);
#endif
    FADE
}
