// Where a vertex of the model lies, for one object or for a batch of them.

layout(location = 0) in vec3 VertexPosition;
layout(location = 1) in vec3 VertexNormal;
layout(location = 2) in vec4 VertexColor;
layout(location = 3) in vec2 VertexTexcoord;

#define Tint ColorBytes.bgra // 0xRRGGBB and the glow, lowest byte first

#ifdef INSTANCED
layout(location = 4) in vec3 InstancePosition;
layout(location = 5) in vec4 InstanceRotation;
layout(location = 6) in vec3 InstanceScale;
layout(location = 7) in vec4 ColorBytes;
uniform mat3 Fit;    // the model's size and axes
uniform vec3 Origin; // taken off first, so that objects far from zero keep their shape

vec3 turned(vec3 v) {
    vec4 q = InstanceRotation;
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}
vec4 placedPosition() { return vec4(InstancePosition - Origin + turned(InstanceScale * (Fit * VertexPosition)), 1.0); }
vec3 placedNormal() { return turned((Fit * VertexNormal) / InstanceScale); }
#else
uniform vec4 ColorBytes;

vec4 placedPosition() { return vec4(VertexPosition, 1.0); }
vec3 placedNormal() { return VertexNormal; }
#endif

