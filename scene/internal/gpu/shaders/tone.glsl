// Between sRGB and linear light. The polynomials are within a step of 255 of the standard's curves,
// and much cheaper than pow on a software renderer.

vec3 linear(vec3 c) { return c * (0.0560 + c * (0.3850 + c * (0.8650 - c * 0.3060))); }

vec3 encoded(vec3 c) {
    vec3 s = sqrt(c);
    return max(s * (1.35771 + s * (0.21705 * s - 0.54089)) - 0.03201, min(12.92 * c, 0.04045));
}

// Khronos PBR Neutral. It takes off the 4% that any surface reflects, of a light that it assumes
// to be 1. Here that follows the light that there is, or a dim scene would turn black.
vec3 toneMapped(vec3 c, float room) {
    float toe = min(min(c.r, c.g), min(c.b, 0.08 * room));
    c -= toe - 6.25 * toe * toe / room;
    const float start = 0.76, rest = 1.0 - start, desaturation = 0.15;
    float peak = max(max(c.r, c.g), max(c.b, start)), newPeak = 1.0 - rest * rest / (peak + rest - start);
    return mix(vec3(newPeak), c * (newPeak / peak), 1.0 / (desaturation * (peak - newPeak) + 1.0));
}

vec3 displayed(vec3 light, float room, float glow) { return mix(encoded(toneMapped(max(light, 0.0), room)), GlowColor, glow); }

// Where nothing that is left to the pixels changes the colour, the vertices finish it. A faceted
// part's vertices cannot finish its paint: only a triangle's last one has its normal.
#if defined(PER_VERTEX) && !defined(TEXTURED) && !defined(GLASS) && !(defined(FACETED) && defined(VERTEX_COLORS))
#define FINISHED
#endif

