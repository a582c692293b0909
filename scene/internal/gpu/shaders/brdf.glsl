// The materials of glTF's appendix B, with its clear coat and sheen, under g3n's lights and the environment.

#include <lights>

uniform vec4 Environment[7];
#define ViewToWorld         mat3(Environment[0].xyz, Environment[1].xyz, Environment[2].xyz)
#define EnvironmentStrength Environment[0].w
#define Perspective         Environment[1].w // 0 for an orthographic camera
#define PixelsPerUnit       Environment[2].w // where clip space's w is 1
#define IrradianceSlope     mat3(Environment[3].xyz, Environment[4].xyz, Environment[5].xyz)
#define IrradianceMean      Environment[6].xyz

uniform sampler3D EnvironmentMap;

const float dielectric = 0.04; // its reflectance, face on
const float smoothest = 0.05;  // the least roughness, under which a light would leave no highlight
const float bounce = 0.4;      // the share of a light that comes back from the room

// What a surface reflects: its base colour times tinted, plus plain.
struct Reflection { vec3 tinted, plain; };

struct Point {
    vec3 position, toEye, normal, coatNormal;
    float occlusion, roughness, metallic, coat, coatRoughness, transmission;
    float spread; // of the normals within a pixel, from 0 to 1
    float shine;  // the share of a metal's reflection that is kept
};

vec3 toEye(vec3 position) { return normalize(mix(vec3(0.0, 0.0, 1.0), -position, Perspective)); }

// A fit of how bright a metal looks on the whole. A sharp highlight is too bright to show in full.
float unclipped(float roughness) { return 0.35 + 0.65 * smoothstep(0.0, 0.7, roughness); }

// finish scales the material's occlusion, roughness, metalness and coat. No roughness is under least.
Point pointAt(vec3 position, vec3 normal, vec4 finish, float least) {
#ifdef MATTE
    float own = 1.0, roughness = 1.0, metallic = 0.0;
#else
    float own = max(Roughness * finish.g, smoothest), roughness = clamp(own, least, 1.0), metallic = Metallic * finish.b;
#endif
    float shine = unclipped(own) / unclipped(roughness); // so that softening adds no brightness
    // Rough glass scatters some of what it lets through. So in effect does a small object, whose rims no pixel shows.
    float frost = max(0.7 * own * own, 0.06 * least * least);
    return Point(position, toEye(position), normal, normal, mix(1.0, finish.r, OcclusionStrength), roughness, metallic,
                 Clearcoat * finish.a, clamp(ClearcoatRoughness, least, 1.0), Transmission * (1.0 - frost), least * least * least, shine);
}

float fifth(float x) { return x * x * (x * x) * x; }

// Pi times the GGX distribution and Smith's height-correlated visibility.
float microfacets(float roughness, float nl, float nv, float nh) {
    float a2 = roughness * roughness * (roughness * roughness), d = nh * nh * (a2 - 1.0) + 1.0;
    return 0.5 * a2 / (d * d * (nl * sqrt(a2 + (1.0 - a2) * nv * nv) + nv * sqrt(a2 + (1.0 - a2) * nl * nl)) + 1e-20);
}

// Karis's fit of what a surface reflects of an even light: its reflectance times x, plus y.
vec2 evenReflection(float roughness, float nv) {
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
#ifdef MATTE
    return vec2(r.z - 0.016, r.w + 0.016);
#else
    return vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * nv)) * r.x + r.y) + r.zw;
#endif
}

// The share of what enters a surface that comes back diffusely.
float diffuseShare(Point p) {
#ifdef GLASS
    return 1.0 - p.transmission;
#else
    return 1.0;
#endif
}

float facing(vec3 normal, vec3 towards) { return clamp(dot(normal, towards), 1e-3, 1.0); }

// A fit of the share of an even light that a white sheen reflects.
float sheenAlbedo(float nv) { return 0.15 * SheenRoughness * SheenRoughness + (1.0 - nv) * mix(0.85 * (1.0 - nv), 0.33, SheenRoughness); }

float underSheen(float nv) { return 1.0 - max(Sheen.r, max(Sheen.g, Sheen.b)) * sheenAlbedo(nv); }

// The share of a point that its clear coat takes from all that lies under it.
float coatShare(Point p) {
#ifdef CLEARCOAT
    return p.coat * mix(dielectric, 1.0, fifth(1.0 - facing(p.coatNormal, p.toEye)));
#else
    return 0.0;
#endif
}

// Adds a light under which a white matte surface that faces it has the brightness strength.
void addLight(inout Reflection sum, Point p, vec3 toLight, vec3 strength) {
    vec3 halfway = (toLight + p.toEye) * inversesqrt(2.000001 + 2.0 * dot(toLight, p.toEye));
    // Over normals that are spread, the mean of Lambert's cosine is lower and reaches further round.
    float cosine = dot(p.normal, toLight), nl = mix(max(cosine, 0.0), 0.1875 * (1.0 + cosine) * (1.0 + cosine), p.spread);
    float nv = facing(p.normal, p.toEye), nh = facing(p.normal, halfway);
    float grazing = fifth(1.0 - facing(halfway, p.toEye)), fresnel = mix(dielectric, 1.0, grazing);
    float specular = microfacets(p.roughness, nl, nv, nh);
    float tinted = nl * mix((1.0 - fresnel) * diffuseShare(p), (1.0 - grazing) * specular * p.shine, p.metallic);
    vec3 plain = vec3(nl * specular * mix(fresnel, grazing, p.metallic));
#ifdef SHEEN // Charlie's distribution and Ashikhmin's visibility
    float sharpness = 1.0 / max(SheenRoughness * SheenRoughness, 0.005);
    tinted *= underSheen(nv);
    plain = plain * underSheen(nv) + Sheen * (nl * (2.0 + sharpness) * pow(1.0001 - nh * nh, 0.5 * sharpness) / (8.0 * (nl + nv - nl * nv)));
#endif
#ifdef CLEARCOAT
    nl = max(dot(p.coatNormal, toLight), 0.0);
    nv = facing(p.coatNormal, p.toEye);
    float coat = coatShare(p);
    tinted *= 1.0 - coat;
    plain = mix(plain, vec3(nl * microfacets(p.coatRoughness, nl, nv, facing(p.coatNormal, halfway))), coat);
#endif
    sum.tinted += strength * tinted;
    sum.plain += strength * plain;
}

vec3 irradiance(vec3 normal) { return max(IrradianceMean + IrradianceSlope * normal, 0.0); }

// The environment as a surface mirrors it. The map is an octahedron's net for each roughness, with
// texels on its very edges so that no seam shows.
vec3 mirrored(vec3 toEye, vec3 normal, float roughness) {
    vec3 d = mix(reflect(-toEye, normal), normal, 0.9 * roughness * roughness);
#if defined(MATTE)
    return irradiance(normal);
#elif defined(BLURRED)
    return irradiance(normalize(d));
#else
    d = ViewToWorld * d;
    d /= abs(d.x) + abs(d.y) + abs(d.z);
    vec2 at = d.y >= 0.0 ? d.xz : (1.0 - abs(d.zx)) * (2.0 * step(0.0, d.xz) - 1.0);
    const vec3 size = vec3(ENVIRONMENT_SIDE, ENVIRONMENT_SIDE, ENVIRONMENT_LAYERS);
    return textureLod(EnvironmentMap, (vec3(0.5 * at + 0.5, roughness) * (size - 1.0) + 0.5) / size, 0.0).rgb;
#endif
}

// Adds the light from all round. The environment gives it its shape; ambient is its strength, and
// room that with the bounce of the lights. It returns the share of what lies behind the point that shows through.
float addSurroundings(inout Reflection sum, Point p, vec3 ambient, vec3 room) {
    vec3 even = ambient * (max(1.0 - EnvironmentStrength, 0.0) * p.occlusion);
    float shaped = EnvironmentStrength * p.occlusion, nv = facing(p.normal, p.toEye);
    vec3 around = mix(irradiance(p.normal), IrradianceMean, 0.5 * p.spread) * shaped;
    vec3 diffuse = even + ambient * around + (room - ambient) * IrradianceMean * shaped;
    vec3 specular = even + room * mix(mirrored(p.toEye, p.normal, p.roughness), IrradianceMean, 0.5 * p.spread) * shaped;

    // A metal gets back what a single bounce among the microfacets loses.
    vec2 single = evenReflection(p.roughness, nv);
    float fresnel = dielectric * single.x + single.y, grazing = max(single.y, 0.0) / (single.x + single.y);
    float entering = (1.0 - fresnel) * (1.0 - p.metallic), through = entering * (1.0 - diffuseShare(p));
    vec3 tinted = diffuse * (entering - through) + specular * ((1.0 - grazing) * p.shine * p.metallic);
    vec3 plain = specular * mix(fresnel, grazing, p.metallic);
#ifdef SHEEN
    tinted *= underSheen(nv);
    through *= underSheen(nv);
    plain = plain * underSheen(nv) + Sheen * (even + room * around) * sheenAlbedo(nv);
#endif
#ifdef CLEARCOAT
    float coat = coatShare(p);
    tinted *= 1.0 - coat;
    through *= 1.0 - coat;
    plain = mix(plain, even + room * mirrored(p.toEye, p.coatNormal, p.coatRoughness) * shaped, coat);
#endif
    sum.tinted += tinted;
    sum.plain += plain;
    return through;
}

// g3n adds its lights in sRGB, which is nearly the root of linear light. This is the linear strength
// that takes a white surface from the ambient brightness to the one that g3n gives it.
vec3 strengthOf(vec3 color, vec3 ambient) { return color * (color + 2.0 * ambient); }

float attenuation(float reach, float linearDecay, float quadraticDecay) {
    return 1.0 / (1.0 + reach * (linearDecay + quadraticDecay * reach));
}

struct Lighting {
    Reflection reflection;
    float room;             // for the tone mapping
    float through, emitted; // the shares that show of what lies behind, and of the emission
};

// sunlight is the share that arrives of the light that casts shadows.
Lighting lightingAt(Point p, float sunlight) {
    Reflection sum = Reflection(vec3(0.0), vec3(0.0));
    vec3 ambient = vec3(noLiveLights());
    vec3 direct = vec3(0.0);
#if AMB_LIGHTS > 0
    for (int i = 0; i < AMB_LIGHTS; i++) ambient += AmbientLightColor[i];
#endif
#if DIR_LIGHTS > 0
    EACH_DIR_LIGHT
        vec3 strength = strengthOf(DirLightColor(i), ambient);
        direct += strength;
#ifdef SHADOWED
        strength *= isSun(DirLightColor(i), DirLightPosition(i)) ? sunlight : 1.0;
#endif
        addLight(sum, p, DirLightPosition(i) / max(length(DirLightPosition(i)), 1e-20), strength);
    END_DIR_LIGHT
#endif
#if POINT_LIGHTS > 0
    EACH_POINT_LIGHT
        vec3 toLight = PointLightPosition(i) - p.position;
        float reach = max(length(toLight), 1e-20);
        vec3 strength = strengthOf(PointLightColor(i) * attenuation(reach, PointLightLinearDecay(i), PointLightQuadraticDecay(i)), ambient);
        addLight(sum, p, toLight / reach, strength);
        direct += strength;
    END_POINT_LIGHT
#endif
#if SPOT_LIGHTS > 0
    EACH_SPOT_LIGHT
        vec3 toLight = SpotLightPosition(i) - p.position;
        float reach = max(length(toLight), 1e-20), aim = max(dot(-toLight, SpotLightDirection(i)) / reach, 1e-9);
        float beam = aim > cos(radians(clamp(SpotLightCutoffAngle(i), 0.0, 89.999))) ? pow(aim, SpotLightAngularDecay(i)) : 0.0;
        vec3 strength = strengthOf(SpotLightColor(i) * beam * attenuation(reach, SpotLightLinearDecay(i), SpotLightQuadraticDecay(i)), ambient);
        addLight(sum, p, toLight / reach, strength);
        direct += strength;
    END_SPOT_LIGHT
#endif
    ambient *= ambient;
    vec3 room = ambient + bounce * direct;
    float through = addSurroundings(sum, p, ambient, room);
    float reflected = mix(ambient.g, room.g, min(EnvironmentStrength, 1.0)) * mix(1.0, p.shine, p.metallic);
    return Lighting(sum, clamp(reflected * p.occlusion, 1e-6, 1.0), through, 1.0 - coatShare(p));
}

