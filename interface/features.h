/* What a project can ask for beyond the released interface. Each adds blocks, and keywords or a
 * pass: see interface.yaml and schema/assets/features/. */
#ifndef MATGEN_INTERFACE_FEATURES_H
#define MATGEN_INTERFACE_FEATURES_H

enum { WITH_SKINNING = 1, WITH_MORPHING = 2, WITH_MOTION = 4, PROJECT_FEATURE_COUNT = 3 };
#define PROJECT_FEATURES "skinning morphing motion_vectors" /* by bit */
#define PROJECT_FEATURE_MACROS "MG_WITH_SKINNING MG_WITH_MORPHING MG_WITH_MOTION_VECTORS"

#endif
