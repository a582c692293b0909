void main() {
    pose();
    vec4 placed = placedPosition();
    vec3 position = (ToView * placed).xyz, normal = normalize(NormalToView * placedNormal());
    gl_Position = ToClip * placed;
    vec3 base = BaseColor * linear(Tint.rgb);
    passAlbedo();

    // A pixel of a small object covers many normals. Lit by one of them it would sparkle, so its light is softened.
    vec3 scale = abs(InstanceScale);
    float pixels = max(scale.x, max(scale.y, scale.z)) * length(Fit[0]) * Enlargement * PixelsPerUnit / max(gl_Position.w, 1e-6);
    float leastRoughness = max(100.0 / (100.0 + pixels * sqrt(pixels)), smoothest);

#ifdef PER_VERTEX
#ifdef DOUBLE_SIDED
    if (dot(normal, toEye(position)) < -0.25) normal = -normal; // not at 0, which the vertices of an outline pass
#endif
    float sunlight = 1.0;
#ifdef SHADOWED
    sunlight = shadowTap(shadowPosition(vec4(position, 1.0), gl_Position.w).xyz + shadowLift(normal));
#endif
#ifdef FINISHES
    Lighting l = lightingAt(pointAt(position, normal, VertexFinish, leastRoughness), sunlight);
#else
    Lighting l = lightingAt(pointAt(position, normal, vec4(1.0), leastRoughness), sunlight);
#endif
#ifndef EMISSIVE_MAP
    l.reflection.plain += Emission * l.emitted;
#endif
#ifdef FINISHED
#ifdef VERTEX_COLORS
    base *= Paint.rgb;
#endif
    Shade = displayed(base * l.reflection.tinted + l.reflection.plain, l.room, Tint.a);
#else
    Tinted = vec4(base * l.reflection.tinted, l.room);
    Plain = vec4(l.reflection.plain, Tint.a);
#ifdef GLASS
    Through = base * l.through;
#endif
#endif

#else
    Color = vec4(base, Tint.a);
    Position = vec4(position, leastRoughness);
    Normal = normal;
#ifdef TANGENTS
    // Both are placed as directions, which leaves them right for a mirrored object.
    Tangent = normalize(mat3(ToView) * placedTangent());
    Bitangent = normalize(mat3(ToView) * placedBitangent());
#endif
#ifdef FINISHES
    Finish = VertexFinish;
#endif
#ifdef SHADOWED
    ShadowPosition = shadowPosition(vec4(position, 1.0), gl_Position.w);
    ShadowLift = shadowLift(normal);
#endif
#endif
    FADE
}
