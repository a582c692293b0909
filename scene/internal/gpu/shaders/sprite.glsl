// What the stages of a sprite pass on. Its colours are multiplied by their alpha.

#define Cells    Surface[2].xy // across and down the atlas
#define Covering Surface[2].z  // 0 if it is additive

BETWEEN vec2 UV;
flat BETWEEN vec2 CellCentre;
flat BETWEEN vec4 Color;
flat BETWEEN float Glow;

