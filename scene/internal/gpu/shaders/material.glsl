uniform vec4 Surface[3];
#define SurfaceColor     Surface[0]
#define SurfaceEmissive  Surface[1].rgb
#define SurfaceCutoff    Surface[1].a
#define MatSpecularColor Surface[2].rgb
#define MatShininess     Surface[2].a
#define MatEmissiveColor vec3(0.0)

