/* Render state, from reflection to GL. */
#ifndef MATGEN_PREVIEW_STATE_H
#define MATGEN_PREVIEW_STATE_H

#include "preview/scene.h"

/* The pass's state, under the object's instance and with its properties' values. */
void state_use(const Catalog *catalog, const Object *object, const BuiltPass *pass);
/* Nothing is culled, tested, blended or masked. */
void state_reset(void);

#endif
