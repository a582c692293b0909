uniform mat4 ToClip;

// g3n binds a geometry's attributes once, for the first program that draws it, and leaves out those
// which that does not use. So this one must seem to use them all.
uniform bool Never;

void main() {
    gl_Position = ToClip * vec4(Never ? VertexNormal + VertexColor + VertexTexcoord.xyx : VertexPosition, 1.0);
}
