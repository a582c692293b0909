void main() {
#ifdef MASKED
    if (albedo().a < SurfaceCutoff) discard;
#endif
}
