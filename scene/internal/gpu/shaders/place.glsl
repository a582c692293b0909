// Where a vertex of the model lies, for the object whose row is in the Instance attributes.

uniform vec4 Placement[16];
#define ToClip       mat4(Placement[0], Placement[1], Placement[2], Placement[3])
#define ToView       mat4(Placement[4], Placement[5], Placement[6], Placement[7])
#define NormalToView mat3(Placement[8].xyz, Placement[9].xyz, Placement[10].xyz)
#define Fit          mat3(Placement[11].xyz, Placement[12].xyz, Placement[13].xyz) // the model's size and axes
#define Origin       Placement[14].xyz
#define Enlargement  Placement[14].w // the most that ToView stretches an axis
#define LevelColor   Placement[15]
#define InPerspective (vec3(Placement[0].w, Placement[1].w, Placement[2].w) != vec3(0.0))

// InstanceColor is 0xRRGGBB and the glow, lowest byte first.
#define Tint mix(InstanceColor.bgra, vec4(LevelColor.rgb, 0.4), LevelColor.a)

#define InstanceOpacity (1.0 - float(InstanceExtra.w >> 16) / 65535.0)

vec3 turned(vec3 v) {
    vec4 q = InstanceRotation;
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

vec3 placedDirection(vec3 v) { return turned(InstanceScale * (Fit * v)); }

vec4 placedPosition() { return vec4(InstancePosition - Origin + placedDirection(posedPosition), 1.0); }

vec3 placedNormal() {
    vec3 s = InstanceScale;
    float largest = max(abs(s.x), max(abs(s.y), abs(s.z)));
    return turned(Fit * posedNormal * (largest / (s + 1e-7 * largest))); // finite for a flattened object too
}

vec3 placedTangent() { return placedDirection(posedTangent); }

vec3 placedBitangent() { return placedDirection(cross(posedNormal, posedTangent) * VertexTangent.w); }

