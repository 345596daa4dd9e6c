/* The clock, the terminal, the processor count and interrupts. */
#ifndef MATGEN_BASE_SYSTEM_H
#define MATGEN_BASE_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

double system_seconds(void); /* monotonic */
int64_t system_date(void);   /* seconds since 1970 */
int system_core_count(void); /* the cores that this process may use */
bool system_is_terminal(FILE *stream);

/* From now on Ctrl-C and termination requests only set a flag, so that work can be saved, and
 * a file that passes the size limit is a failed write. */
void system_catch_interrupts(void);
bool system_interrupted(void);
/* Ends the process by the interrupt that it caught, if any, as the shell expects. */
void system_finish_interrupt(void);

#endif
