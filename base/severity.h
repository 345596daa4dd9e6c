/* Apart from the table of diagnostics, so that a new one leaves compiled code in the cache. */
#ifndef MATGEN_BASE_SEVERITY_H
#define MATGEN_BASE_SEVERITY_H

typedef enum { DIAG_NOTE, DIAG_WARNING, DIAG_ERROR } Severity;

#endif
