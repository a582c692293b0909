uniform mat4 MVP;
uniform mat4 ModelViewMatrix;
uniform mat3 NormalMatrix;

flat out vec4 Color; // the tint, or with ONE_COLOR the finished pixel
#ifndef LIT_PER_VERTEX
out vec4 Position;
PER_FACE out vec3 Normal;
#elif !defined(ONE_COLOR)
flat out vec3 Ambient, Direct;
#endif
#if defined(COLOR_MAP) || defined(EMISSIVE_MAP)
out vec2 UV;
#endif
#ifdef VERTEX_COLORS
out vec4 Paint;
#endif
#ifdef SHADOWED
uniform mat4 ViewToShadow;
uniform float ShadowTexel; // its width, in the scene's units
out vec3 ShadowPosition;
PER_FACE out vec3 ShadowLift;
#endif

void main() {
    vec4 placed = placedPosition();
    vec4 position = ModelViewMatrix * placed;
    vec3 normal = normalize(NormalMatrix * placedNormal());
    gl_Position = MVP * placed;
    Color = Tint;

#ifndef LIT_PER_VERTEX
    Position = position;
    Normal = normal;
#else
    vec3 ambient, direct, gloss;
    light(position, normal, ambient, direct, gloss);
#ifdef ONE_COLOR
    vec3 lit = min(SurfaceColor.rgb * Tint.rgb * (ambient + direct) + SurfaceEmissive, 1.0);
    Color = vec4(mix(lit, vec3(1.0), Tint.a), SurfaceColor.a);
#else
    Ambient = ambient;
    Direct = direct;
#endif
#endif

#if defined(COLOR_MAP) || defined(EMISSIVE_MAP)
    UV = VertexTexcoord;
#endif
#ifdef VERTEX_COLORS
    Paint = VertexColor;
#endif
#ifdef SHADOWED
    ShadowPosition = (ViewToShadow * position).xyz;
    ShadowLift = mat3(ViewToShadow) * normal * ShadowTexel * 1.5;
#endif
}
