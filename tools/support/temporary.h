/* The one temporary file, which is removed if the process exits or a signal ends it. */
#ifndef SUPPORT_TEMPORARY_H
#define SUPPORT_TEMPORARY_H

/* mkostemp(). `name` must stay valid until temporary_forget(). */
int temporary_create(char *name);
/* After the file has been renamed or removed, or if it is to stay. */
void temporary_forget(void);
/* For a signal handler: removes the file, and lets the signal end the process. */
void temporary_die(int signal_number);

#endif
