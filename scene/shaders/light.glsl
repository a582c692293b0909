// What both stages share: the material, and g3n's own lights and Phong model.

// A flat matte face has one brightness under ambient and directional lights, so lighting it once a
// vertex gives the same picture as once a pixel.
#if defined(FACETED) && !defined(GLOSSY) && !defined(DOUBLE_SIDED) && POINT_LIGHTS == 0 && SPOT_LIGHTS == 0 || defined(UNLIT)
#define LIT_PER_VERTEX
#if !defined(COLOR_MAP) && !defined(EMISSIVE_MAP) && !defined(VERTEX_COLORS) && !defined(SHADOWED)
#define ONE_COLOR
#endif
#endif

// Only the last vertex of a faceted triangle has its normal.
#ifdef FACETED
#define PER_FACE flat
#else
#define PER_FACE
#endif

uniform vec4 Surface[3];
#define SurfaceColor     Surface[0]
#define SurfaceEmissive  Surface[1].rgb
#define SurfaceCutoff    Surface[1].a
#define MatSpecularColor Surface[2].rgb
#define MatShininess     Surface[2].a
#define MatEmissiveColor vec3(0.0)

#include <lights>
#include <phong_model>

// The light on a white surface, split so that a shadow can take the direct part away.
void light(vec4 position, vec3 normal, out vec3 ambient, out vec3 direct, out vec3 gloss) {
    ambient = vec3(0.0);
#if AMB_LIGHTS > 0
    for (int i = 0; i < AMB_LIGHTS; i++) ambient += AmbientLightColor[i];
#endif
    phongModel(position, normal, normalize(-position.xyz), vec3(0.0), vec3(1.0), direct, gloss);
}

