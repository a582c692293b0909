// The shadow map, as both stages of a receiver see it.

#ifdef SHADOWED
uniform vec4 Shadow[7];
#define ViewToShadow   mat4(Shadow[0], Shadow[1], Shadow[2], Shadow[3])
#define ToSun          Shadow[4].xyz
#define ShadowTexel    Shadow[4].w // in the scene's units
#define SunColor       Shadow[5].rgb
#define TexelsPerPixel Shadow[6].x // where clip space's w is 1
#define TexelInMap     Shadow[6].y
#define DepthSquash    Shadow[6].z // the square of the map's width over its depth

uniform sampler2DShadow ShadowMap;

bool isSun(vec3 color, vec3 towards) { return color == SunColor && dot(towards, ToSun) > 0.9999 * length(towards); }

// A point in the map, and the texels that a pixel covers there.
vec4 shadowPosition(vec4 position, float clipW) { return vec4((ViewToShadow * position).xyz, clipW * TexelsPerPixel); }

// A step off the surface, without which it would shadow itself.
vec3 shadowLift(vec3 normal) { return mat3(ViewToShadow) * normal * ShadowTexel * 1.5; }

// The share of the sun's light that reaches a point. Texels that are large on screen would show as
// steps, so there it averages a square of them, which lies along the surface. Elsewhere the loop runs once.
float sunlightAt(vec4 at, vec3 lift) {
    float width = clamp(0.3 / at.w, 1.0, 4.0), taps = ceil(width), share = 1.0 / taps;
    float spacing = (width - 1.0) * TexelInMap / max(taps - 1.0, 1.0);
    vec2 slope = clamp(lift.xy * (DepthSquash / max(-lift.z, 1e-12)), -2.0, 2.0);
    vec3 above = at.xyz + lift;
    float sum = 0.0, tap = 0.5;
    do {
        float row = floor(tap * share);
        vec2 offset = (vec2(tap - row * taps, row + 0.5) - 0.5 * taps) * spacing;
        sum += textureLod(ShadowMap, vec3(above.xy + offset, min(above.z + dot(offset, slope), 1.0)), 0.0);
    } while (++tap < taps * taps);
    return sum * share * share;
}
#endif

