// An object's own opacity. Each stage ends with FADE.

#if !defined(FADING)
#define FADE
#elif defined(VERTEX_STAGE)
flat out float Opacity;
#define FADE Opacity = InstanceOpacity;
#else
flat in float Opacity;
#ifdef GLASS
#define FADE FragColor *= Opacity; Behind = mix(vec4(1.0), Behind, Opacity);
#else
#define FADE FragColor.a *= Opacity;
#endif
#endif

