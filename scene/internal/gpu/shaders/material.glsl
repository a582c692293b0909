uniform vec4 Surface[SURFACE_VECTORS];
#define SurfaceColor     Surface[0]
#define SurfaceEmissive  Surface[1].rgb
#define SurfaceCutoff    Surface[1].a
#define MatSpecularColor Surface[2].rgb
#define MatShininess     Surface[2].a
#define MatEmissiveColor vec3(0.0)

// Of a physical material. Its colours are linear.
#define BaseColor          Surface[3].rgb
#define Transmission       Surface[3].a
#define Emission           Surface[4].rgb
#define NormalScale        Surface[4].a
#define Sheen              Surface[5].rgb
#define SheenRoughness     Surface[5].a
#define OcclusionStrength  Surface[6].x
#define Roughness          Surface[6].y
#define Metallic           Surface[6].z
#define Clearcoat          Surface[6].w
#define ClearcoatRoughness Surface[7].x

// A map's define is its coordinates: UV, SecondUV, or this of one of them.
#define Transformed(uv, unit) (vec3(uv, 1.0) * mat2x3(Surface[8 + 2 * unit].xyz, Surface[9 + 2 * unit].xyz))

#define GlowColor Placement[15].rgb // white, or that of the level, which then shows on a dark model too

#ifndef VERTEX_STAGE
uniform vec4 Placement[16];

// 1 if a normal is on the side of its triangle that is seen, else -1. It does not rely on the sign of dFdy,
// which Mesa can leave reversed after a change between a window and a framebuffer.
float seenSide(vec3 position, vec3 normal, vec3 toEye) {
    vec3 face = cross(dFdx(position), dFdy(position));
    return (dot(normal, face) < 0.0) == (dot(toEye, face) < 0.0) ? 1.0 : -1.0;
}
#endif

// Only the last vertex of a faceted triangle has its normal.
#ifdef FACETED
#define PER_FACE flat
#else
#define PER_FACE
#endif

