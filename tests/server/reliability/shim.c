/* Preloaded into the server. Before each write to or sync of the database or its log, it asks the test, at the
 * Unix socket that DISK_SOCKET names. The answer is an errno, or 0 to go ahead. See disk.rs. */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

/* 'd' for the database, 'l' for its log, and 0 for any other file. */
static char file_of(int descriptor) {
    char link[32], path[4096] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    const char *name = readlink(link, path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
    if (!name) return 0;
    return !strcmp(name, "/croupier.db") ? 'd' : !strcmp(name, "/croupier.db-wal") ? 'l' : 0;
}

static int ask(int descriptor, char operation) {
    static __thread int test = -1;
    char question[2] = {file_of(descriptor), operation}, answer;
    if (!question[0]) return 0;
    if (test < 0) {
        struct sockaddr_un address = {.sun_family = AF_UNIX};
        strncpy(address.sun_path, getenv("DISK_SOCKET"), sizeof address.sun_path - 1);
        test = socket(AF_UNIX, SOCK_STREAM, 0);
        if (connect(test, (struct sockaddr *)&address, sizeof address)) abort();
    }
    if (write(test, question, 2) != 2 || read(test, &answer, 1) != 1) abort();
    return answer;
}

/* A failed write is torn: its first half lands. */
ssize_t pwrite64(int descriptor, const void *bytes, size_t count, off64_t offset) {
    int error = ask(descriptor, 'w');
    ssize_t written = syscall(SYS_pwrite64, descriptor, bytes, error ? count / 2 : count, offset);
    return error ? (errno = error, -1) : written;
}

ssize_t pwrite(int descriptor, const void *bytes, size_t count, off_t offset) {
    return pwrite64(descriptor, bytes, count, offset);
}

int fsync(int descriptor) {
    int error = ask(descriptor, 's');
    return error ? (errno = error, -1) : syscall(SYS_fsync, descriptor);
}

int fdatasync(int descriptor) {
    int error = ask(descriptor, 's');
    return error ? (errno = error, -1) : syscall(SYS_fdatasync, descriptor);
}
