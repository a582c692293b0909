// What both stages share: g3n's own lights and Phong model.

// A flat matte face has one brightness under ambient and directional lights, so lighting it once a
// vertex, for each side that shows, gives the same picture as once a pixel. Pixels add the other lights.
#if defined(FACETED) && !defined(GLOSSY) || defined(UNLIT)
#define LIT_PER_VERTEX
#if POINT_LIGHTS + SPOT_LIGHTS > 0
#define LOCAL_LIGHTS
#endif
#if !defined(TEXTURED) && !defined(VERTEX_COLORS) && !defined(SHADOWED) && !defined(LOCAL_LIGHTS) && (!defined(DOUBLE_SIDED) || defined(UNLIT))
#define ONE_COLOR
#elif defined(DOUBLE_SIDED) && !defined(UNLIT)
#define LIT_BEHIND
#endif
#endif

#include <lights>

#if defined(LOCAL_LIGHTS) && defined(VERTEX_STAGE)
#undef POINT_LIGHTS
#undef SPOT_LIGHTS
#define POINT_LIGHTS 0
#define SPOT_LIGHTS 0
#elif defined(LOCAL_LIGHTS)
#undef AMB_LIGHTS
#undef DIR_LIGHTS
#define AMB_LIGHTS 0
#define DIR_LIGHTS 0
#define noLiveLights() false
#endif

#include <respawn_sunlight>
#include <phong_model>

// The light on a white surface that gets a share of the sun's.
vec3 light(vec4 position, vec3 normal, float sun, out vec3 gloss) {
    sunlight = sun;
    vec3 diffuse;
    phongModel(position, normal, normalize(-position.xyz), vec3(1.0), vec3(1.0), diffuse, gloss);
    return diffuse;
}
