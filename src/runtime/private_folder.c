/* The checks go through descriptors, so they hold for the folder that is then used. */
#include "runtime/private_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool has_trusted_owner(const struct stat *file) {
    return file->st_uid == geteuid() || file->st_uid == 0;
}

/* An access list that lets anyone else write shows as the group's write bit. */
bool private_is_own(const struct stat *file) {
    return has_trusted_owner(file) && !(file->st_mode & (S_IWGRP | S_IWOTH));
}

/* In a sticky folder, such as /tmp, others cannot move what is ours. */
static bool protects_contents(const struct stat *folder) {
    return private_is_own(folder) || (has_trusted_owner(folder) && (folder->st_mode & S_ISVTX));
}

static bool has_safe_ancestors(int directory, struct stat below) {
    char path[PATH_MAX] = "..";
    struct stat above;
    for (char *end = path + 2; end + 4 < path + sizeof path; end = stpcpy(end, "/..")) {
        if (fstatat(directory, path, &above, 0) || !protects_contents(&above))
            return false;
        if (above.st_dev == below.st_dev && above.st_ino == below.st_ino)
            return true;
        below = above;
    }
    return false;
}

static void make_folders(const char *path) {
    char part[PATH_MAX];
    for (size_t length = 0; path[length];) {
        length += 1 + strcspn(path + length + 1, "/");
        snprintf(part, sizeof part, "%.*s", (int)length, path);
        mkdir(part, 0700);
    }
}

int private_open_folder(const char *path, bool creates) {
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0 && errno == ENOENT && creates) {
        make_folders(path);
        directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
    if (directory < 0)
        return -1;
    struct stat folder;
    if (!fstat(directory, &folder) && private_is_own(&folder) &&
        has_safe_ancestors(directory, folder))
        return directory;
    close(directory);
    return -1;
}
