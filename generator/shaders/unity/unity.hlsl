// What Unity's headers offer a shader, beyond the names that both languages get.
//
// A macro's body is read in the user's code, where #if on a keyword would cost a compile for each
// outcome, so these too branch with `if`. A directive of the user's finds X defined while one of
// the keywords in `MG_DEFINED_X` is on. Including the header X.cginc reads the file `MG_HEADER_X`.

#include "platform.hlsl"
#include "textures.hlsl"
#include "variables.hlsl"
#include "instancing.hlsl"
#include "spaces.hlsl"
#include "encodings.hlsl"
#include "fog.hlsl"
#include "lights.hlsl"
#include "light_textures.hlsl"
#include "shadows.hlsl"
#include "standard_utils.hlsl"
#include "brdf.hlsl"
#include "gi.hlsl"
#include "passes.hlsl"
