void main() {
    pose();
    vec4 placed = placedPosition();
    vec3 position = (ToView * placed).xyz, normal = normalize(NormalToView * placedNormal());
    gl_Position = ToClip * placed;
    Color = vec4(linear(Tint.rgb), Tint.a);
    passAlbedo();

    // A pixel of a small object covers many normals. Lit by one of them it would sparkle, so its light is softened.
    vec3 scale = abs(InstanceScale);
    float pixels = max(scale.x, max(scale.y, scale.z)) * length(Fit[0]) * Enlargement * PixelsPerUnit / max(gl_Position.w, 1e-6);
    float leastRoughness = max(100.0 / (100.0 + pixels * sqrt(pixels)), 0.05);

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
#ifdef FINISHED
    vec3 base = BaseColor * Color.rgb;
#ifdef VERTEX_COLORS
    base *= Paint.rgb;
#endif
    Shade = mix(displayed(l.reflection, base, Emission, l.room), GlowColor, Color.a);
#else
    Tinted = vec4(l.reflection.tinted, l.room);
    Plain = vec4(l.reflection.plain, l.through);
#endif

#else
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
}
