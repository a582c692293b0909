// A vertex in the model's space, as its object's clip has it now.

vec3 posedPosition, posedNormal, posedTangent;

void pose() {
    posedPosition = VertexPosition;
    posedNormal = VertexNormal;
    posedTangent = VertexTangent.xyz;
}

