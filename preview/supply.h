/* The values that an engine supplies, worked out from a scene. docs/engine.md defines them.
 *
 * A directional light sees each cascade's sphere, around the mean of the eight corners of its slice
 * of the view, orthographically from 50 units beyond the sphere to its far side. Several cascades
 * share the map, two by two. A spot has a perspective of its angle, from 1% of its range to the
 * range. A point light has a cube of distances, half as wide as the other maps. A light's view has
 * +y up, or +z when it shines within 8 degrees of the y axis. Cookies use the same view. */
#ifndef MATGEN_PREVIEW_SUPPLY_H
#define MATGEN_PREVIEW_SUPPLY_H

#include "preview/scene.h"

/* Each gives a new layer over `parent`. */
Values *supply_scene(Arena *arena, const Scene *scene);
Values *supply_camera(Arena *arena, const Values *parent, const Camera *camera, int width,
                      int height);
Values *supply_light(Arena *arena, const Values *parent, const Scene *scene, const Light *light);
Values *supply_object(Arena *arena, const Values *parent, const Scene *scene, const Object *object);

/* The views of a light's shadow map: its cascades, the faces of its cube, or a spot's one. */
int shadow_view_count(const Scene *scene, const Light *light);
Camera shadow_view(const Scene *scene, const Light *light, int index);
/* The width in texels of each. Cascades fill the map row by row. */
int shadow_view_size(const Scene *scene, const Light *light);

#endif
