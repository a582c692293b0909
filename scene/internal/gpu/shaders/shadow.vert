void main() {
    gl_Position = ToClip * placedPosition();
    passAlbedo();
}
