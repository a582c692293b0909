out vec2 UV;
out vec4 Paint;

void main() {
    gl_Position = ToClip * placedPosition();
    UV = VertexTexcoord;
    Paint = VertexColor;
}
