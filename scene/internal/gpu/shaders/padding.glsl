
// Pools of lights fill the arrays up to a multiple of 4 with dark lights, which lie side by side.
// This is their number if a colour is that of one of them, and else 0.
int paddingAt(vec3 color) {
    return floatBitsToInt(color.r) == PADDING_MARK ? floatBitsToInt(color.g) - PADDING_MARK : 0;
}

// A loop over the lights of one kind steps over the padding, and runs for one dark light if there is no other.
// Its test comes last, since a software renderer runs the rest of a loop's body after a test that fails.
#define EACH_LIVE(array) { int next = paddingAt(array[0]); do {
#define END_LIVE(array, stride, count) next = i + 1 + paddingAt(array[stride * min(i + 1, count - 1)]); } while (next < count); }

// With any other number of lights it stays a loop that the compiler can unroll.
#if DIR_LIGHTS % 4 == 0
#define EACH_DIR_LIGHT EACH_LIVE(DirLight) int i = min(next, DIR_LIGHTS - 1);
#define END_DIR_LIGHT END_LIVE(DirLight, 2, DIR_LIGHTS)
#else
#define EACH_DIR_LIGHT for (int i = 0; i < DIR_LIGHTS; i++) {
#define END_DIR_LIGHT }
#endif
#if POINT_LIGHTS % 4 == 0
#define EACH_POINT_LIGHT EACH_LIVE(PointLight) int i = min(next, POINT_LIGHTS - 1);
#define END_POINT_LIGHT END_LIVE(PointLight, 3, POINT_LIGHTS)
#else
#define EACH_POINT_LIGHT for (int i = 0; i < POINT_LIGHTS; i++) {
#define END_POINT_LIGHT }
#endif
#if SPOT_LIGHTS % 4 == 0
#define EACH_SPOT_LIGHT EACH_LIVE(SpotLight) int i = min(next, SPOT_LIGHTS - 1);
#define END_SPOT_LIGHT END_LIVE(SpotLight, 5, SPOT_LIGHTS)
#else
#define EACH_SPOT_LIGHT for (int i = 0; i < SPOT_LIGHTS; i++) {
#define END_SPOT_LIGHT }
#endif

// Whether there is nothing but padding. g3n shows a scene without lights at its full colours.
bool noLiveLights() {
    bool none = (AMB_LIGHTS | DIR_LIGHTS | POINT_LIGHTS | SPOT_LIGHTS) % 4 == 0;
#if AMB_LIGHTS > 0
    none = none && paddingAt(AmbientLightColor[0]) == AMB_LIGHTS;
#endif
#if DIR_LIGHTS > 0
    none = none && paddingAt(DirLight[0]) == DIR_LIGHTS;
#endif
#if POINT_LIGHTS > 0
    none = none && paddingAt(PointLight[0]) == POINT_LIGHTS;
#endif
#if SPOT_LIGHTS > 0
    none = none && paddingAt(SpotLight[0]) == SPOT_LIGHTS;
#endif
    return none;
}
