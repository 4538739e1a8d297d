/* Preloaded into the program: FAULT=fail:N fails the Nth call that changes a file, FAULT=kill:N dies there, and
 * FAULT=full:N fails every write from the Nth call on. It says so on standard error, with the call's name. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int
fails(const char *call)
{
    static long calls;
    const char *fault = getenv("FAULT");
    const long number = __atomic_add_fetch(&calls, 1, __ATOMIC_SEQ_CST),
               wanted = fault ? strtol(fault + 5, NULL, 10) : 0;
    const int is_full = fault && fault[1] == 'u';

    if (!fault || (is_full ? number < wanted || strcmp(call, "write") != 0 : number != wanted))
        return 0;
    dprintf(STDERR_FILENO, "FAULT in %s\n", call);
    if (*fault == 'k')
        kill(getpid(), SIGKILL);
    errno = is_full ? ENOSPC : EIO;
    return 1;
}

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

ssize_t
write(int fd, const void *buf, size_t n)
{
    struct stat status;

    return fd > 2 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && fails("write") ? -1
                                                                                          : REAL(write)(fd, buf, n);
}

int
fsync(int fd)
{
    return fails("fsync") ? -1 : REAL(fsync)(fd);
}

int
link(const char *from, const char *to)
{
    return fails("link") ? -1 : REAL(link)(from, to);
}

int
symlink(const char *from, const char *to)
{
    return fails("symlink") ? -1 : REAL(symlink)(from, to);
}

int
rename(const char *old, const char *new)
{
    return fails("rename") ? -1 : REAL(rename)(old, new);
}

int
remove(const char *filename)
{
    return fails("remove") ? -1 : REAL(remove)(filename);
}
