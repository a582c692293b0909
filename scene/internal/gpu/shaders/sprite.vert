uniform mat4 Projection;

void main() {
    // It faces the camera, and of its own rotation keeps the turn about z.
    vec2 halfTurn = normalize(InstanceRotation.wz + vec2(1e-9, 0.0));
    vec2 right = vec2(halfTurn.x * halfTurn.x - halfTurn.y * halfTurn.y, 2.0 * halfTurn.x * halfTurn.y);
    vec2 corner = VertexPosition.xy * InstanceScale.xy * length(Fit[0]) * vec2(length(ToView[0].xyz), length(ToView[1].xyz));
    vec4 centre = ToView * vec4(InstancePosition - Origin, 1.0);
    gl_Position = Projection * (centre + vec4(right * corner.x + vec2(-right.y, right.x) * corner.y, 0.0, 0.0));

    uint across = uint(Cells.x);
    vec2 cell = vec2(InstanceExtra.x % across, InstanceExtra.x / across);
    UV = (cell + VertexTexcoord) / Cells;
    CellCentre = (cell + 0.5) / Cells;
    Color = vec4(Tint.rgb, 1.0) * InstanceOpacity;
    Glow = Tint.a;
}
