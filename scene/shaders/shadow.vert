uniform mat4 MVP;
out vec2 UV;

void main() {
    gl_Position = MVP * placedPosition();
    UV = VertexTexcoord;
}
