layout(location = 0, index = 0) out vec4 FragColor;
#ifdef GLASS
layout(location = 0, index = 1) out vec4 Behind; // what blending keeps of the picture so far, by channel
#endif

#ifndef PER_VERTEX
#ifdef NORMAL_MAP
vec3 bumped(vec3 normal) {
#ifdef TANGENTS
    vec3 right = Tangent, up = Bitangent;
#else
    // The directions in which u rises and v falls, from how they change between pixels.
    vec3 across = cross(dFdy(Position.xyz), normal), along = cross(normal, dFdx(Position.xyz));
    float turn = sign(dot(dFdx(Position.xyz), across));
    vec2 dx = dFdx(NORMAL_MAP) * turn, dy = dFdy(NORMAL_MAP) * turn;
    vec3 right = across * dx.x + along * dy.x, up = -(across * dx.y + along * dy.y);
    right *= inversesqrt(max(dot(right, right), 1e-36));
    up *= inversesqrt(max(dot(up, up), 1e-36));
#endif
    vec3 bump = texture(NormalMap, NORMAL_MAP).xyz * 2.0 - 1.0;
    return normalize((right * bump.x + up * bump.y) * NormalScale + normal * max(bump.z, 1e-3));
}
#endif

vec4 finish() {
    vec4 finish = vec4(1.0);
#ifdef FINISHES
    finish = Finish;
#endif
#ifdef METAL_ROUGHNESS_MAP
    vec3 texel = texture(MetalRoughnessMap, METAL_ROUGHNESS_MAP).rgb;
    finish.gb *= texel.gb;
#endif
#if defined(PACKED_OCCLUSION)
    finish.r *= texel.r;
#elif defined(OCCLUSION_MAP)
    finish.r *= texture(OcclusionMap, OCCLUSION_MAP).r;
#endif
#ifdef CLEARCOAT_MAP
    finish.a *= texture(ClearcoatMap, CLEARCOAT_MAP).r;
#endif
    return finish;
}

Lighting lighting() {
    // Light the side that is seen, whichever way the file's normals point.
    vec3 normal = normalize(Normal);
    float side = seenSide(Position.xyz, normal, toEye(Position.xyz));
#ifdef NORMAL_MAP
    vec3 fine = bumped(normal);
#else
    vec3 fine = normal;
#endif
    // Where the normal turns much within a pixel, the surface is in effect rougher.
    vec3 turn = max(abs(dFdx(fine)), abs(dFdy(fine)));
    Point p = pointAt(Position.xyz, side * normal, finish(), max(Position.w, min(2.0 * max(turn.x, max(turn.y, turn.z)), 0.3)));
    p.normal = side * fine;
#ifdef TRANSMISSION_MAP
    p.transmission *= texture(TransmissionMap, TRANSMISSION_MAP).r;
#endif
#ifdef SHADOWED
    return lightingAt(p, sunlightAt(ShadowPosition, side * ShadowLift));
#else
    return lightingAt(p, 1.0);
#endif
}
#endif

vec3 emission() {
#if defined(EMISSIVE_MAP)
    return Emission * linear(texture(EmissiveMap, EMISSIVE_MAP).rgb);
#elif defined(PER_VERTEX)
    return vec3(0.0); // the vertices have added it
#else
    return Emission;
#endif
}

void main() {
    float alpha = SurfaceColor.a;
    vec3 base = vec3(1.0);
#ifdef COLOR_MAP
    vec4 texel = texture(ColorMap, COLOR_MAP);
    base *= linear(texel.rgb);
    alpha *= texel.a;
#endif
#ifdef VERTEX_COLORS
    base *= Paint.rgb;
    alpha *= Paint.a;
#endif

#if defined(FINISHED)
    vec3 color = Shade;
#elif defined(PER_VERTEX)
    vec3 color = displayed(base * Tinted.rgb + Plain.rgb + emission(), max(Tinted.a, 1e-6), Plain.a);
#else
    Lighting l = lighting();
    vec3 color = displayed(base * Color.rgb * l.reflection.tinted + l.reflection.plain + emission() * l.emitted, l.room, Color.a);
    vec3 Through = Color.rgb * l.through; // as lit vertices would pass it on
#endif

#ifdef MASKED
    if (alpha < SurfaceCutoff) discard;
#endif
#if defined(GLASS)
    // The picture is in sRGB, where a plain sum of the two would be too bright.
    FragColor = vec4(color, 1.0) * alpha;
    Behind = 1.0 - alpha + alpha * vec4(encoded(max(base * Through, 0.0)) * (1.0 - color), 0.0);
#elif defined(BLENDED)
    FragColor = vec4(color, alpha);
#else
    FragColor = vec4(color, 1.0);
#endif
    FADE
}
