
// Pools of lights fill the arrays up with dark lights, which lie side by side. This is their number
// if a colour is that of one of them, and else 0.
int paddingAt(vec3 color) {
    return floatBitsToInt(color.r) == PADDING_MARK ? floatBitsToInt(color.g) - PADDING_MARK : 0;
}

// A loop over the lights of one kind that are not padding.
#define EACH_LIVE(colors, stride, count) for (int i = paddingAt(colors[0]); i < count; i += 1 + paddingAt(colors[stride * min(i + 1, count - 1)]))

// A few are faster in a loop that the compiler can unroll.
#if DIR_LIGHTS > 2
#define EACH_DIR_LIGHT EACH_LIVE(DirLight, 2, DIR_LIGHTS)
#else
#define EACH_DIR_LIGHT for (int i = 0; i < DIR_LIGHTS; i++)
#endif
#if POINT_LIGHTS > 2
#define EACH_POINT_LIGHT EACH_LIVE(PointLight, 3, POINT_LIGHTS)
#else
#define EACH_POINT_LIGHT for (int i = 0; i < POINT_LIGHTS; i++)
#endif
#if SPOT_LIGHTS > 2
#define EACH_SPOT_LIGHT EACH_LIVE(SpotLight, 5, SPOT_LIGHTS)
#else
#define EACH_SPOT_LIGHT for (int i = 0; i < SPOT_LIGHTS; i++)
#endif

// Whether there is nothing but padding. g3n shows a scene without lights at its full colours.
bool noLiveLights() {
    int live = 0;
#if AMB_LIGHTS > 0
    live += AMB_LIGHTS - paddingAt(AmbientLightColor[0]);
#endif
#if DIR_LIGHTS > 0
    live += DIR_LIGHTS - paddingAt(DirLight[0]);
#endif
#if POINT_LIGHTS > 0
    live += POINT_LIGHTS - paddingAt(PointLight[0]);
#endif
#if SPOT_LIGHTS > 0
    live += SPOT_LIGHTS - paddingAt(SpotLight[0]);
#endif
    return live == 0;
}
