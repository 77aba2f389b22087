/* Preloaded into a server, makes a fast disk sync as slowly as a typical cloud volume. */
#define _GNU_SOURCE
#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int delayed(long call, int fd) {
  struct timespec left = {.tv_nsec = 800000};
  while (nanosleep(&left, &left) == -1 && errno == EINTR) {
  }
  return (int)syscall(call, fd);
}

int fsync(int fd) { return delayed(SYS_fsync, fd); }

int fdatasync(int fd) { return delayed(SYS_fdatasync, fd); }
