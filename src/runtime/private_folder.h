/* Folders that no other user can change. */
#ifndef RUNNEL_RUNTIME_PRIVATE_FOLDER_H
#define RUNNEL_RUNTIME_PRIVATE_FOLDER_H

#include <stdbool.h>
#include <sys/stat.h>

/* Whether only this user, or root, can write a file or folder. */
bool private_is_own(const struct stat *file);

/* A descriptor for the caller to close, or -1 if the folder is missing or another user can change
 * it or move any folder above it. With `creates`, missing folders are made first. */
int private_open_folder(const char *path, bool creates);

#endif
