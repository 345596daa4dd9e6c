#ifndef MATGEN_BASE_SLEEP_H
#define MATGEN_BASE_SLEEP_H

/* An interrupt ends it early. */
void sleep_seconds(double seconds);

#endif
