void main() {
    pose();
    gl_Position = ToClip * placedPosition();
    passAlbedo();
    FADE
}
