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

float shadowTap(vec3 at) { return textureLod(ShadowMap, vec3(at.xy, min(at.z, 1.0)), 0.0); }

#ifndef VERTEX_STAGE
// The share of the sun's light that reaches a pixel. Texels that are large on screen would show as steps.
// So within the texel of an edge, a ring of taps along the surface tells where the edge really runs.
// The first tap is in the loop too, since a software renderer runs any loop's body at least once.
float sunlightAt(vec4 at, vec3 lift) {
    const float ring = 6.0, radius = 1.1, contrast = 3.0;
    const mat2 turn = mat2(0.5, 0.86603, -0.86603, 0.5);
    vec2 slope = clamp(lift.xy * (DepthSquash / max(-lift.z, 1e-12)), -2.0, 2.0);
    vec2 offset = vec2(0.0), next = vec2(0.96593, 0.25882) * (radius * TexelInMap);
    vec3 above = at.xyz + lift;
    float own = 0.0, sum = 0.0, taps = 0.0;
    do {
        sum += shadowTap(above + vec3(offset, dot(offset, slope)));
        own = taps == 0.0 ? sum : own;
        offset = next;
        next = turn * next;
    } while (++taps <= ring && at.w < 0.5 && abs(own - 0.5) < 0.498);
    // The clamp has it meet the plain tap at both sides of that texel. It fades in at 2 pixels a texel.
    float straight = clamp(0.5 + contrast * (sum / taps - 0.5), max(8.0 * own - 7.0, 0.0), min(8.0 * own, 1.0));
    return mix(own, straight, clamp(5.0 - 10.0 * at.w, 0.0, 1.0));
}

// The same for a shader whose vertices know nothing of the map. Only the side that faces the sun matters.
float sunlightOn(vec3 position, vec3 normal) {
    float side = dot(normal, ToSun) < 0.0 ? -1.0 : 1.0;
    return sunlightAt(shadowPosition(vec4(position, 1.0), 1.0 / gl_FragCoord.w), shadowLift(side * normalize(normal)));
}
#endif
#endif

