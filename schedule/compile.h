/* Takes materials through the compiler, a few at a time, so that the workers stay busy and memory
 * does not grow with the project. */
#ifndef MATGEN_SCHEDULE_COMPILE_H
#define MATGEN_SCHEDULE_COMPILE_H

#include "schedule/run.h"

/* After an interrupt it returns early, and destroys the unfinished jobs itself. */
void compile_run(CompileRun *run);

#endif
