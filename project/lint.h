/* Warnings for rules and usage files that do not do what their author meant. */
#ifndef MATGEN_PROJECT_LINT_H
#define MATGEN_PROJECT_LINT_H

#include "project/workspace.h"

/* Keywords and passes that rules name and no material has. */
void lint_rule_names(Workspace *workspace);
/* Rules that remove nothing. */
void lint_idle_rules(Workspace *workspace);
/* Lines that match no variant, and materials and passes that no line names. */
void lint_usage(Workspace *workspace);
/* The warning of a build for keywords that no code reads, without compiling. */
void lint_unread_keywords(Workspace *workspace);

#endif
