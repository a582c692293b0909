// A vertex in the model's space, as its object's clips have it now.

vec3 posedPosition, posedNormal, posedTangent;

#ifdef POSED
uniform samplerBuffer Frames; // in each, three rows for each bone and then the weights of the morph channels
uniform ivec2 FrameLayout;    // the vectors of a frame, and of its bones

// A clip's two frames that lie round the present, and their shares of the pose.
struct Sample { ivec2 frames; vec2 shares; };

Sample sampleAt(uint frame, float share) {
    const uint one = 1u << FRACTION_BITS;
    float ahead = share * float(frame & (one - 1u)) / float(one);
    return Sample(ivec2(uvec2(frame, frame + one - 1u) >> FRACTION_BITS) * FrameLayout.x, vec2(share - ahead, ahead));
}

mat3x4 boneAt(int at) { return mat3x4(texelFetch(Frames, at), texelFetch(Frames, at + 1), texelFetch(Frames, at + 2)); }

#ifdef MORPHS
uniform usamplerBuffer Morphs; // two vectors each: a position and its channel, and a normal

void morph(Sample s) {
    for (int k = int(VertexMorphs.x); k < int(VertexMorphs.y); k++) {
        uvec4 first = texelFetch(Morphs, 2 * k);
        ivec2 at = s.frames + FrameLayout.y + int(first.w >> 2);
        float weight = (texelFetch(Frames, at.x) * s.shares.x + texelFetch(Frames, at.y) * s.shares.y)[first.w & 3u];
        posedPosition += weight * uintBitsToFloat(first.xyz);
        posedNormal += weight * uintBitsToFloat(texelFetch(Morphs, 2 * k + 1).xyz);
    }
}
#endif
#endif

void pose() {
    posedPosition = VertexPosition;
    posedNormal = VertexNormal;
    posedTangent = VertexTangent.xyz;
#ifdef POSED
    // Both loops end as soon as nothing is left, so one clip and one bone cost six reads.
    vec2 fading = vec2(uvec2(InstanceExtra.w, InstanceExtra.w >> 8) & 0xffu) / 255.0;
    vec3 shares = vec3(1.0 - fading.x - fading.y, fading);
    uvec3 frames = InstanceExtra.xyz;
    mat3x4 rows = mat3x4(0.0);
    do {
        Sample s = sampleAt(frames.x, shares.x);
#ifdef MORPHS
        morph(s);
#endif
        ivec4 bones = 3 * ivec4(VertexBones);
        vec4 weights = VertexWeights;
        do {
            rows += boneAt(s.frames.x + bones.x) * (weights.x * s.shares.x) + boneAt(s.frames.y + bones.x) * (weights.x * s.shares.y);
            bones = bones.yzwx;
            weights = vec4(weights.yzw, 0.0);
        } while (weights.x > 0.0);
        frames = frames.yzx;
        shares = vec3(shares.yz, 0.0);
    } while (shares.x + shares.y > 0.0);

    posedPosition = vec4(posedPosition, 1.0) * rows;
    posedTangent = vec4(posedTangent, 0.0) * rows;
    // The cofactors turn a normal as the inverse's transpose does, but for the sign of the determinant.
    mat3 cofactors = mat3(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    float handedness = dot(rows[0].xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    posedNormal = handedness * (posedNormal * cofactors);
#endif
}

