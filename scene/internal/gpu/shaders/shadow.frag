void main() {
#ifdef MASKED
    if (albedo().a < SurfaceCutoff) discard;
#endif
#ifdef FADING // an ordered dither, which the receivers' filter smooths
    ivec2 at = ivec2(gl_FragCoord.xy), mixed = ivec2(at.x ^ at.y, at.y);
    int rank = (mixed.x & 1) * 8 + (mixed.y & 1) * 4 + (mixed.x & 2) + (mixed.y & 2) / 2;
    if (16.0 * Opacity < float(rank) + 0.5) discard;
#endif
}
