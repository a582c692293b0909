// What the stages of a physical material pass on. BETWEEN is out in the one and in in the other.

#if defined(FINISHED)
PER_FACE BETWEEN vec3 Shade;
#elif defined(PER_VERTEX)
// Pixels multiply Tinted and Through by their texel and paint.
PER_FACE BETWEEN vec4 Tinted, Plain; // with the lighting's room, and the glow
#ifdef GLASS
PER_FACE BETWEEN vec3 Through;
#endif
#else
flat BETWEEN vec4 Color; // the linear base colour, tinted, and the glow
BETWEEN vec4 Position; // with the least roughness
PER_FACE BETWEEN vec3 Normal;
#ifdef TANGENTS
BETWEEN vec3 Tangent, Bitangent;
#endif
#ifdef FINISHES
BETWEEN vec4 Finish;
#endif
#ifdef SHADOWED
BETWEEN vec4 ShadowPosition;
PER_FACE BETWEEN vec3 ShadowLift;
#endif
#endif

