#ifdef MASKED
in vec2 UV;
uniform sampler2D ColorMap;
uniform float Cutoff;
#endif

void main() {
#ifdef MASKED
    if (texture(ColorMap, UV).a < Cutoff) discard;
#endif
}
