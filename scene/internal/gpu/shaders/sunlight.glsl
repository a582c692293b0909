// Has g3n's lighting code, which follows, see the sun as dimmed by a shadow.

float sunlight; // the share of the sun's light that no shadow takes away

#if defined(SHADOWED) && DIR_LIGHTS > 0
vec3 shadowedColor(int i) { return DirLightColor(i) * (isSun(DirLightColor(i), DirLightPosition(i)) ? sunlight : 1.0); }
#undef DirLightColor
#define DirLightColor(i) shadowedColor(i)
#endif
